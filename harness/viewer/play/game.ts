import { NS_PER_MS, NS_PER_S } from "../../basics/units.ts";
import { Decoder } from "../../frames/decoder.ts";
import type { Frame } from "../../frames/frame.ts";
import { PictureHasher } from "../../frames/picture_hash.ts";
import { preparePlayback } from "../../frames/playback.ts";
import { type Image, uprightImage } from "../../panel/image.ts";
import { unpackBlock } from "../../trace/block.ts";
import { PacedBus } from "./paced_bus.ts";
import { Pad } from "./pad.ts";
import { digestOf, type PlayData, type SaveReply, type TickReply } from "./protocol.ts";
import type { Speaker } from "./speaker.ts";

/** With little to draw a tick is so short that nobody could play, so it is stretched to this. */
const SHORTEST_TICK_NS = NS_PER_S / 30;
/** A frame is shown when it ends, which spares the flicker. One this slow is shown as it grows. */
const SLOW_FRAME_NS = 150 * NS_PER_MS;

/** One game, from power-on. Call its methods one at a time. */
export class Game {
  readonly pad: Pad = new Pad();
  /** What the player is to see. */
  picture: Image;
  lastFrame?: Frame;
  ticks = -1;
  readonly #id: string;
  readonly #decoder: Decoder;
  readonly #bus = new PacedBus();
  readonly #hashes: string[] = [];
  /** On the board's clock. It runs past the tick's end while a short tick is stretched. */
  #nowNs = 0;
  #tickEndNs = 0;
  #nextTickNs = 0;
  #shownVersion = -1;

  private constructor(id: string, decoder: Decoder) {
    this.#id = id;
    this.#decoder = decoder;
    this.picture = uprightImage(decoder.glass);
  }

  static async start({ name, header }: PlayData): Promise<Game> {
    const { setup } = await preparePlayback(name, { header, batches: () => [] });
    return new Game(await ask<string>("start", {}), new Decoder(setup));
  }

  get timeNs(): number {
    return Math.min(this.#nowNs, this.#tickEndNs);
  }

  /** Lets `elapsedNs` of the board's time go by, which was `speed` times the real time. */
  async advance(elapsedNs: number, speed: number, speaker?: Speaker): Promise<void> {
    for (let leftNs = elapsedNs; leftNs > 0;) {
      if (this.#nowNs >= this.#nextTickNs) await this.#fetchTick();
      const stepNs = Math.min(leftNs, this.#nextTickNs - this.#nowNs);
      const originNs = this.#nowNs - (elapsedNs - leftNs);
      this.#playUntil(stepNs < leftNs ? this.#nextTickNs : this.#nowNs + stepNs, (hz, timeNs) => {
        speaker?.tone(hz, Math.max(0, timeNs - originNs) / NS_PER_S / speed);
      });
      leftNs -= stepNs;
    }
  }

  /** Plays the present tick out, since a case is made of whole ticks, and saves the game. */
  save(name: string): Promise<SaveReply> {
    this.#playUntil(this.#nextTickNs);
    const seen = {
      frames: this.#hashes.length,
      digest: digestOf(this.#hashes),
      picture: new PictureHasher(this.#decoder.glass).hash(),
    };
    return ask("save", { game: this.#id, name, seen });
  }

  async #fetchTick(): Promise<void> {
    const inputs = this.ticks < 0 ? [] : [{ tick: this.ticks, ...this.pad.read() }];
    const { blocks, endNs } = await ask<TickReply>("tick", { game: this.#id, inputs });
    for (const block of blocks) this.#bus.add(unpackBlock(Uint8Array.fromBase64(block)));
    this.ticks++;
    this.#nowNs = this.#tickEndNs;
    this.#tickEndNs = endNs;
    this.#nextTickNs = Math.max(endNs, this.#nowNs + SHORTEST_TICK_NS);
  }

  #playUntil(nowNs: number, onTone?: (hz: number, timeNs: number) => void): void {
    this.#nowNs = nowNs;
    const batch = this.#bus.takeUntil(nowNs);
    for (const event of batch.events) if (event.kind === "tone") onTone?.(event.hz, event.timeNs);
    for (const frame of this.#decoder.feed(batch)) {
      this.#hashes.push(frame.hash);
      this.lastFrame = frame;
      this.#show();
    }
    if (this.timeNs - (this.lastFrame?.endNs ?? 0) > SLOW_FRAME_NS) this.#show();
  }

  #show(): void {
    const { glass } = this.#decoder;
    glass.refresh();
    if (glass.version === this.#shownVersion) return;
    this.#shownVersion = glass.version;
    this.picture = uprightImage(glass);
  }
}

async function ask<Reply>(action: string, body: object): Promise<Reply> {
  const response = await fetch(action, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("spiglass has stopped. Run `spiglass play` again, and use its new address.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}
