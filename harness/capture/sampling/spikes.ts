// Takes one-sample spikes out of a piece, where the line's other pulses show that they are not real.

import { NS_PER_US } from "../../basics/units.ts";
import type { SpikyLine } from "../../bus/events.ts";
import type { Waveform } from "../waveform.ts";
import { edgesFrom, isSamplingEdge, usualPeriod } from "./clock_shape.ts";
import { MARGIN, type Piece, tickAt } from "./pieces.ts";
import { PulseFinder } from "./pulses.ts";
import type { Lines } from "./shifter.ts";

/** The controller's own filter ignores a shorter pulse on RESET. */
export const SHORTEST_RESET_NS = 5 * NS_PER_US;
/** Three samples a clock, less what rounding takes. */
const SOUND_PERIOD = 2.9;
/** Levels looked at on each side: enough to take in the same bit of the next byte. */
const NEIGHBOURS = 20;
/** A port's clock has pulses of one sample only if its period has no more samples than this. */
const COARSE_PERIOD = 5;
const LINES: readonly SpikyLine[] = ["sck", "mosi", "cs", "dc", "rst"];

export interface Spike {
  readonly line: SpikyLine;
  readonly at: number;
}

/** A width is in samples. Those of a line's levels are listed from the nearest outwards. */
export class SpikeFilter {
  #piece!: Piece;
  #mendsClock = true;
  #sampleTicks = 1;
  #spikes: Spike[] = [];
  /** In this piece the clock's real pulses may last one sample, so only a lone one can be a spike. */
  #isCoarse = false;

  constructor(
    private readonly waveform: Waveform,
    private readonly lines: Lines,
    private readonly wordBits: number,
  ) {}

  /**
   * Mends the samples that are due, and lists the spikes in order. Without `mendsClock`, those on
   * the clock are only listed.
   */
  mend(piece: Piece, mendsClock: boolean): Spike[] {
    if (this.waveform.isExact) return [];
    const { sck, mosi, cs, dc, rst } = this.lines;
    this.#piece = piece;
    this.#mendsClock = mendsClock;
    this.#spikes = [];
    this.#isCoarse = false;
    if (piece.ticks) this.#scanChanges(piece.ticks, sck | mosi | cs | dc | rst);
    else this.#scanSamples(sck | mosi | cs | dc | rst);
    return this.#spikes;
  }

  #scanSamples(all: number): void {
    const { samples, from, to } = this.#piece;
    const { sck } = this.lines;
    const finder = new PulseFinder(samples, this.lines);
    const end = Math.min(to >> 2, (samples.length >> 2) - 1);
    for (let index = Math.max(1, from >> 2); index < end; index++) {
      index = finder.next(index, end, this.#isCoarse);
      if (index === end) break;
      const lines = this.#isCoarse && !finder.isAmidRest(index) ? all & ~sck : all;
      for (let at = 4 * index; at < 4 * index + 4; at++) this.#consider(at, lines);
    }
  }

  #scanChanges(ticks: Float64Array, all: number): void {
    const { samples, from, to } = this.#piece;
    const { ticksPerSample } = this.waveform;
    this.#sampleTicks = ticksPerSample ?? shortestStep(ticks, samples.length);
    // With no stated rate the briefest step is one sample, unless it is the clock's own half period.
    const period = usualPeriod(this.#piece, this.lines, samples.length >> 1);
    if (!ticksPerSample && !(period >= SOUND_PERIOD * this.#sampleTicks)) return;
    const longest = 1.5 * this.#sampleTicks;
    for (let at = Math.max(2, from); at < Math.min(to, samples.length - 2); at++) {
      if (ticks[at + 1] - ticks[at] >= longest) continue;
      const isLone = ticks[at] - ticks[at - 1] > longest &&
        ticks[at + 2] - ticks[at + 1] > longest &&
        ticks[at + 2] - ticks[at - 1] > 4 * longest;
      this.#consider(at, this.#isCoarse && !isLone ? all & ~this.lines.sck : all);
    }
  }

  #consider(at: number, watched: number): void {
    const { samples } = this.#piece;
    const pulses = (samples[at] ^ samples[at - 1]) & (samples[at] ^ samples[at + 1]) & watched;
    const clockMoved = (samples[at] ^ samples[at - 1]) & this.lines.sck;
    // Between the clock's edges, MOSI may do as it likes.
    if ((clockMoved ? pulses : pulses & ~this.lines.mosi) === 0) return;
    for (const line of LINES) {
      const mask = this.lines[line];
      const spike = pulses & mask ? this.#spikeOf(line, at) : undefined;
      if (spike === undefined) continue;
      if (line !== "sck" || this.#mendsClock) samples[spike] ^= mask;
      this.#spikes.push({ line, at });
    }
  }

  /** The sample to flip, if the pulse at `at` is a spike that would change what is read. */
  #spikeOf(line: SpikyLine, at: number): number | undefined {
    const { samples } = this.#piece;
    if (line === "rst") {
      const sampleNs = this.#sampleTicks * this.waveform.nsPerTick;
      return sampleNs > 0 && sampleNs < SHORTEST_RESET_NS ? at : undefined;
    }
    const isSelected = this.lines.selects(samples[at - 1]) || this.lines.selects(samples[at + 1]);
    // A selection of one sample is no transfer, and does harm only where it takes in a clock edge.
    if (!isSelected) {
      return line === "cs" && isSamplingEdge(this.#piece, this.lines, at) ? at : undefined;
    }
    if (line === "sck") return this.#clockSpike(at);
    if (line === "mosi") return this.#isDataSpike(at) ? at : undefined;
    // Firmware moves CS and D/C briefly too, but stops the clock for that.
    return isSamplingEdge(this.#piece, this.lines, at) || this.#clockRunsThrough(at)
      ? at
      : undefined;
  }

  #clockSpike(at: number): number | undefined {
    const { sck } = this.lines;
    const [before, after] = [this.#widths(sck, at, -1), this.#widths(sck, at, 1)];
    // A spike that is near an edge, or two, leaves slivers of the level that it cut.
    const slivers = after[0] !== 1 ? 0 : after[1] !== 1 ? 1 : 2;
    const later = after.slice(slivers);
    if (slivers > 0 && Math.min(...before, ...later) >= 2) {
      const isFirst = slivers === 1 && before[0] > later[0];
      return isFirst ? at : at + 1;
    }
    const period = usualPeriod(this.#piece, this.lines, at) / this.#sampleTicks;
    const alike = [before, after].flatMap((side) => side.filter((_, nth) => nth % 2 === 1));
    // A few of them may be spikes too.
    const narrowest = alike.sort((a, b) => a - b)[alike.length >> 3] ?? Infinity;
    // A pulse that came on the beat, and whose loss would leave a beat empty, was only cut short.
    const restPeriods = (before[0] + 1 + after[0]) / period;
    const fillsBeat = restPeriods > 1.2 && restPeriods < 1.9;
    if (slivers === 0 && before[0] !== 1 && narrowest >= 3 && !fillsBeat) return at;
    const isBitBanged = narrowest < 3 && period > COARSE_PERIOD;
    const isSpare = !isBitBanged && this.#isBetweenWords(before, period) &&
      this.#isBetweenWords(after, period);
    this.#isCoarse ||= !isSpare && narrowest < 3;
    return isSpare ? at : undefined;
  }

  /** Whether the clock's levels on one side of a pulse are a rest, or just one word and a rest. */
  #isBetweenWords([first, ...levels]: readonly number[], period: number): boolean {
    const toRest = levels.findIndex((width) => width > period);
    return first === Infinity || toRest === 2 * this.wordBits - 1 || (toRest < 0 && first > period);
  }

  /** On its sampling edge a bit is amid a level of three samples or more, which a spike cuts. */
  #isDataSpike(at: number): boolean {
    if (!isSamplingEdge(this.#piece, this.lines, at)) return false;
    if (usualPeriod(this.#piece, this.lines, at) < SOUND_PERIOD * this.#sampleTicks) return false;
    // The bit's own level may be left as a sliver on either side.
    const others = [-1, 1].flatMap((step) => this.#widths(this.lines.mosi, at, step).slice(1));
    return Math.min(...others) >= 3;
  }

  #clockRunsThrough(at: number): boolean {
    const [piece, { lines }] = [this.#piece, this];
    const gap = edgesFrom(piece, lines, at + 1, 1, 1)[0] - edgesFrom(piece, lines, at, -1, 1)[0];
    return gap <= 1.25 * usualPeriod(piece, lines, at) + this.#sampleTicks;
  }

  /** The widths of a line's levels beyond the one at `from`. A long one ends the list, as infinite. */
  #widths(mask: number, from: number, step: number): number[] {
    const piece = this.#piece;
    const { samples } = piece;
    const widths: number[] = [];
    const side = step > 0 ? 0 : 1;
    let lastTick = NaN;
    let left = MARGIN;
    for (let at = from + step; at >= 0 && at < samples.length && left > 0; at += step, left--) {
      if (((samples[at] ^ samples[at - step]) & mask) === 0) continue;
      const tick = tickAt(piece, at + side);
      const width = Math.round(Math.abs(tick - lastTick) / this.#sampleTicks);
      if (width >= MARGIN) break;
      if (width >= 0 && widths.push(width) === NEIGHBOURS) return widths;
      [lastTick, left] = [tick, MARGIN];
    }
    return [...widths, Infinity];
  }
}

function shortestStep(ticks: Float64Array, count: number): number {
  let shortest = Infinity;
  for (let at = 1; at < count; at++) {
    const step = ticks[at] - ticks[at - 1];
    if (step > 0 && step < shortest) shortest = step;
  }
  return shortest;
}
