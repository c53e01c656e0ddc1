// Tells many turns of a loop from one long drawing, by how often a pixel changes.

import { onEachChange, onKeptBits, Player } from "../player.ts";
import type { Run } from "../run.ts";

/** A pixel that is erased and drawn in each turn has had eight turns by then. */
const MANY_CHANGES = 16;

/** Stretches must come in order. Declare it with `await using`. */
export class TurnCounter implements AsyncDisposable {
  #player: Player | undefined;

  constructor(private readonly run: Run) {}

  /** The count of bytes in the stretch by which many turns have passed, if they do. */
  async manyBy(from: number, to: number): Promise<number | undefined> {
    if (!this.#player) {
      onEachChange((this.#player = new Player(this.run.playback)).decoder, () => {});
    }
    const player = this.#player;
    const { glass } = player.decoder;
    glass.listener = undefined;
    await player.playTo(from);
    const changes = new Uint8Array(glass.pixels.length);
    let bytes: number | undefined;
    glass.listener = onKeptBits((pixel) => {
      if (++changes[pixel] === MANY_CHANGES) bytes ??= player.bytes;
    }, this.run.keptBits);
    await player.playTo(to);
    return bytes;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#player?.[Symbol.asyncDispose]();
  }
}
