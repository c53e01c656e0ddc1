import type { JSX } from "preact";
import { capitalise } from "../compare/outcome.ts";
import type { Finding } from "../rules/finding.ts";
import { About } from "./about.tsx";
import { Commands, stepCommand, stepWrite } from "./commands.tsx";
import { Findings } from "./findings.tsx";
import { History } from "./history.tsx";
import { useKeys } from "./hooks.ts";
import { type Go, type Position, TABS } from "./position.ts";
import type { Reel } from "./reel.ts";
import type { Scene } from "./scene.ts";

interface Props {
  readonly reel: Reel;
  readonly scene: Scene;
  readonly position: Position;
  readonly go: Go;
  /** Absent until the rules have seen it all. */
  readonly findings?: readonly Finding[];
  readonly notes: readonly string[];
}

export function Sidebar({ reel, scene, position, go, findings, notes }: Props): JSX.Element {
  const { tab = "commands" } = position;
  const { sight } = scene;
  useKeys({
    ...Object.fromEntries(TABS.map((tab, nth) => [nth + 1, () => go({ tab })])),
    "?": () => go({ tab: "about" }),
    "ArrowUp": () => go(stepCommand(sight, position, -1)),
    "ArrowDown": () => go(stepCommand(sight, position, 1)),
    "Shift+ArrowUp": () => go(stepWrite(sight, position, -1)),
    "Shift+ArrowDown": () => go(stepWrite(sight, position, 1)),
    "Escape": () => go({ command: undefined }),
  });
  return (
    <aside class="sidebar">
      <div class="tabs" role="tablist">
        {TABS.map((one) => (
          <button
            key={one}
            type="button"
            role="tab"
            aria-selected={one === tab}
            onClick={() => go({ tab: one })}
          >
            {capitalise(one)}
            {one === "findings" && findings?.[0] && (
              <span class={`badge ${findings[0].severity}`}>{findings.length}</span>
            )}
          </button>
        ))}
      </div>
      <div class="tab" role="tabpanel" aria-label={capitalise(tab)}>
        {tab === "commands" && <Commands {...{ sight, position, go }} setup={reel.setup} />}
        {tab === "findings" && (
          <div class="prose">
            {!findings && <p class="empty">Checking…</p>}
            {findings?.length === 0 && <p class="empty">No protocol rule is broken.</p>}
            <Findings findings={findings ?? []} links={{ from: position, go }} />
            {reel.rules?.notChecked.map((note) => <p key={note} class="quiet">{note}</p>)}
          </div>
        )}
        {tab === "pixel" && <History {...{ reel, scene, go }} />}
        {tab === "about" && <About reel={reel} notes={notes} />}
      </div>
    </aside>
  );
}
