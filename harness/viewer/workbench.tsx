import type { JSX } from "preact";
import { keptBitsOf } from "../compare/selection.ts";
import { useJob, useLatest } from "./hooks.ts";
import { isAligned, type Subject } from "./page_data.ts";
import type { Go, Position } from "./position.ts";
import { Reel } from "./reel.ts";
import { type Reels, sceneAt } from "./scene.ts";
import { Sidebar } from "./sidebar.tsx";
import { Stage } from "./stage.tsx";
import { Timeline } from "./timeline.tsx";
import { Transport } from "./transport.tsx";

interface Props {
  /** It has a trace. */
  readonly subject: Subject;
  readonly position: Position;
  readonly go: Go;
}

/** Everything that looks into one subject's traces. */
export function Workbench(props: Props): JSX.Element {
  const reels = useLatest(() => openReels(props.subject), []);
  return reels ? <Bench {...props} reels={reels} /> : <p class="empty">Opening the trace…</p>;
}

async function openReels(subject: Subject): Promise<Reels> {
  const { name, trace, options, reference, result, expectations = {} } = subject;
  if (!reference) return { actual: await Reel.open(name, trace!, options) };
  const expected = await Reel.open(name, reference.trace);
  const frame = result?.shown?.expectedFrame ?? result?.covered?.first ?? 0;
  const actual = await Reel.open(name, trace!, options, { reel: expected, frame });
  const keptBits = keptBitsOf(expectations, expected.setup.display, reference.rotation, name);
  return { actual, expected, keptBits };
}

/** Beside a capture's frame goes the golden's equal one, or else the one that it failed on. */
function pairing(go: Go, { actual, expected }: Reels, failedOn: number | undefined): Go {
  return (change) => {
    const { frame } = change;
    if (frame === undefined) return go(change);
    const equal = expected!.frames.find(({ hash }) => hash === actual.frames[frame]?.hash);
    go({ ahead: (equal?.index ?? failedOn ?? frame) - frame || undefined, ...change });
  };
}

function Bench({ subject, position, go: goTo, reels }: Props & { reels: Reels }): JSX.Element {
  const { actual: reel, expected } = reels;
  const { result, expectations } = subject;
  const go = result && isAligned(result) ? pairing(goTo, reels, result.shown?.expectedFrame) : goTo;
  const { frame, command, bytes, ahead, pixel } = position;
  const scene = useLatest(
    () => sceneAt(reels, position),
    [
      frame,
      command,
      bytes,
      ahead,
      pixel?.x,
      pixel?.y,
      Boolean(reel.rules),
      Boolean(expected?.rules),
    ],
  );
  // The first picture comes first.
  useJob(async function* () {
    if (!scene) return;
    yield* reel.survey(expectations?.allow);
    if (expected) yield* expected.survey();
  }, [Boolean(scene)]);
  if (!scene) return <p class="empty">Playing up to frame {frame}…</p>;
  const findings = result?.findings ?? reel.rules?.findings;
  const differing = result?.differingFrames ?? (result?.shown && [result.shown.actualFrame]);
  const notes = [...subject.notes ?? [], ...result?.notes ?? []];
  return (
    <div class="bench" data-frame={scene.sight.frame} aria-busy={!(expected ?? reel).rules}>
      <Stage {...{ scene, position, go }} />
      <section class="deck" aria-label="Frames">
        <Transport {...{ reel, position, go, differing }} expectedFrame={scene.comparison?.frame} />
        <Timeline {...{ reels, frame, go, expectations, differing }} findings={findings ?? []} />
      </section>
      <Sidebar {...{ reel, scene, position, go, findings, notes }} />
    </div>
  );
}
