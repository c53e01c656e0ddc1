import type { JSX } from "preact";
import { formatMoment, plural } from "../basics/units.ts";
import { formatWindow } from "../frames/memory_write.ts";
import { useJob } from "./hooks.ts";
import { LongList } from "./long_list.tsx";
import type { Go } from "./position.ts";
import type { Reel } from "./reel.ts";
import type { Scene } from "./scene.ts";
import { Colour } from "./swatch.tsx";

const ROW_PX = 48;

/** Every write to the pixel of memory behind the picked pixel, each a way to its command. */
export function History({ reel, scene, go }: { reel: Reel; scene: Scene; go: Go }): JSX.Element {
  const { position: { pixel }, sight: { memoryIndex, frame, command = Infinity } } = scene;
  const { value: writes = [], isDone } = useJob(
    () => memoryIndex === undefined ? [] : reel.history(memoryIndex),
    [memoryIndex],
  );
  if (!pixel || !scene.turn.contains(pixel.x, pixel.y)) {
    return <p class="empty">Click a pixel to see every write to it.</p>;
  }
  if (memoryIndex === undefined) {
    return <p class="empty">The glass shows no memory at {pixel.x},{pixel.y} at this moment.</p>;
  }
  const { columns } = reel.setup.display;
  const current = writes.findLastIndex((one) => one.frame <= frame && one.command <= command);
  const row = (nth: number): JSX.Element => {
    const write = writes[nth];
    const when = write.timeNs === undefined ? "" : `At ${formatMoment(write.timeNs)}`;
    return (
      <button
        type="button"
        class={nth > current ? "row write later" : "row write"}
        aria-current={nth === current}
        title={when}
        onClick={() => go({ frame: write.frame, command: write.command })}
      >
        <span>
          <b>Frame {write.frame}</b>
          <span class="push">
            {write.before === write.after ? <span class="quiet">unchanged</span> : (
              <>
                <Colour colour={reel.colourShowing(write.before)} /> →
              </>
            )} <Colour colour={reel.colourShowing(write.after)} />
          </span>
        </span>
        <span class="quiet text">{write.name} #{write.command}, {formatWindow(write.window)}</span>
      </button>
    );
  };
  return (
    <>
      <div class="toolbar">
        <b>Pixel {pixel.x},{pixel.y}</b>
        <span class="quiet" title="Its column and row in the controller's memory">
          in memory {memoryIndex % columns},{Math.floor(memoryIndex / columns)}
        </span>
        <span class="quiet push" role="status">
          {isDone ? plural(writes.length, "write") : "Searching…"}
        </span>
      </div>
      {isDone && writes.length === 0 && <p class="empty">Nothing ever writes to it.</p>}
      <LongList label="Writes" count={writes.length} rowPx={ROW_PX} current={current} row={row} />
    </>
  );
}
