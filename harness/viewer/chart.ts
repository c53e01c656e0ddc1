// The shapes of one track of the timeline, as SVG paths in a box one unit high.

/** A value this many times the upper quartile would flatten the rest, and is cut off. */
const OUTLIER_RATIO = 4;
const HEADROOM = 1.12;

export interface Chart {
  /** The value at the top of the box. */
  readonly top: number;
  readonly within: string;
  readonly over: string;
  /** Caps on the bars that are cut off. */
  readonly cut: string;
  readonly budget: string;
  readonly p95: string;
}

/** For each frame, what it cost and what its label's budget allows. */
export interface Series {
  readonly values: readonly number[];
  readonly budgets: readonly (number | undefined)[];
  readonly p95s?: readonly (number | undefined)[];
}

/** The column of `columns` that a frame of `count` is drawn in. */
export function columnOf(frame: number, count: number, columns: number): number {
  return Math.floor(frame * columns / count);
}

/** Where frames share a column, it shows the largest, and any breach among them. */
export function chartOf(
  { values, budgets, p95s = [] }: Series,
  columns: number,
  gap: number,
): Chart {
  const top = topOf(values, budgets.map((budget, frame) => budget ?? p95s[frame]));
  const tallest = new Array<number>(columns).fill(-1);
  const isOver = new Uint8Array(columns);
  values.forEach((value, frame) => {
    const column = columnOf(frame, values.length, columns);
    if (!(values[tallest[column]] >= value)) tallest[column] = frame;
    if (value > (budgets[frame] ?? Infinity)) isOver[column] = 1;
  });
  const chart = { top, within: "", over: "", cut: "", budget: "", p95: "" };
  const yOf = (value: number): string => (1 - Math.min(1, value / top)).toFixed(3);
  tallest.forEach((frame, column) => {
    const bar = `M${column} 1V${yOf(values[frame])}h${1 - gap}V1z`;
    chart[isOver[column] ? "over" : "within"] += bar;
    if (values[frame] > top) chart.cut += `M${column} .1h${1 - gap}v.06h${gap - 1}z`;
    for (const [line, limits] of [["budget", budgets], ["p95", p95s]] as const) {
      const limit = limits[frame] ?? Infinity;
      const goesOn = limits[tallest[column - 1]] === limit;
      if (limit <= top) chart[line] += goesOn ? "h1" : `M${column} ${yOf(limit)}h1`;
    }
  });
  return chart;
}

function topOf(values: readonly number[], budgets: readonly (number | undefined)[]): number {
  const tops = Float64Array.from(values, (value, frame) => Math.max(value, budgets[frame] ?? 0));
  const quartile = tops.toSorted()[Math.floor(tops.length * 3 / 4)] || Infinity;
  const usual = (value = 0): number => value <= quartile * OUTLIER_RATIO ? value : 0;
  const most = values.reduce(
    (top, value, at) => Math.max(top, usual(value), usual(budgets[at])),
    0,
  );
  return most * HEADROOM || 1;
}
