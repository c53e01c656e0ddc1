// Measures the SPI clock.

/** How many words are averaged, and how many must agree before the clock is said to change. */
const AVERAGED_WORDS = 512;
const AGREEING_WORDS = 8;
/** Words whose length is within this share of the mean, give or take a sample, have its clock. */
const TOLERANCE = 0.1;
/** Averaging stops after this many words of another length, which bounds its cost. */
const MAX_OUTLIERS = 16;

export type Clock = Pick<ClockMeter, keyof ClockMeter>;

/** For words whose clock cannot be measured. */
export const NO_CLOCK: Clock = {
  periodTicks: 0,
  shortestSpan: -Infinity,
  longestSpan: Infinity,
  retune: () => false,
};

/** Measures the clock from the time between each word's first and last sampling edges. */
export class ClockMeter {
  /** The ticks in a clock period, erring on the long side. 0 until it is known. */
  periodTicks = 0;
  /** The spans of the words that have this clock. */
  shortestSpan = Infinity;
  longestSpan = -Infinity;

  constructor(private readonly periodsInWord: number, private readonly ticksPerSample = 0) {}

  /** Looks ahead from a word that does not fit, and tells whether the clock has changed. */
  retune(firstTicks: Float64Array, lastTicks: Float64Array, from: number, count: number): boolean {
    // The first word of all may hold a stray edge, so the first estimate starts from a median.
    const span = this.periodTicks > 0 ? lastTicks[from] - firstTicks[from] : median(
      lastTicks.slice(from, Math.min(count, from + 5)).map((tick, word) =>
        tick - firstTicks[from + word]
      ),
    );
    const slack = this.#slack(span);
    let sum = 0;
    let agreeing = 0;
    let least = span;
    let most = span;
    const to = Math.min(count, from + AVERAGED_WORDS);
    for (let word = from; word < to && word - from - agreeing < MAX_OUTLIERS; word++) {
      const other = lastTicks[word] - firstTicks[word];
      if (Math.abs(other - span) <= slack) {
        sum += other;
        agreeing++;
        least = Math.min(least, other);
        most = Math.max(most, other);
      } else if (word < from + AGREEING_WORDS && this.periodTicks > 0) return false;
    }
    if (sum === 0 || (agreeing < AGREEING_WORDS && this.periodTicks > 0)) return false;
    const mean = sum / agreeing;
    this.periodTicks = (mean + this.#doubt(mean, most - least, agreeing)) / this.periodsInWord;
    this.shortestSpan = mean - this.#slack(mean);
    this.longestSpan = mean + this.#slack(mean);

    return true;
  }

  #slack(spanTicks: number): number {
    return spanTicks * TOLERANCE + this.ticksPerSample;
  }

  /** How far sampling may have shortened the mean span. */
  #doubt(mean: number, spread: number, words: number): number {
    const sample = this.ticksPerSample;
    if (words < AGREEING_WORDS) return Math.max(sample, spread);
    if (spread > mean * 1e-6) return 1.5 * spread / Math.sqrt(words);
    // Equal spans may all be rounded the same way, unless the clock is a whole number of samples.
    const samplesInPeriod = mean / this.periodsInWord / sample;
    return Math.abs(samplesInPeriod - Math.round(samplesInPeriod)) > 1e-3 ? sample : 0;
  }
}

export function median(values: ArrayLike<number>): number {
  return Float64Array.from(values).sort()[values.length - 1 >> 1];
}

/** Rounds down to three digits, so that a crystal's error never takes a clock over a limit. */
export function statedHz(hz: number): number {
  const unit = 10 ** (Math.floor(Math.log10(hz * (1 + 1e-6))) - 2);
  return Math.floor(hz * (1 + 1e-6) / unit) * unit;
}
