// A long list of small records, kept as bare numbers. As objects they take five times the memory.

const CHUNK_ROWS = 512;

/** What can be asked of an array and of a `PackedList` alike. */
export interface List<T> extends Iterable<T> {
  readonly length: number;
  at(index: number): T | undefined;
  values(): IteratorObject<T, undefined>;
}

/** How a record becomes `width` numbers, and comes back from those that begin at `at`. */
export interface Packing<T> {
  readonly width: number;
  pack(record: T): readonly number[];
  unpack(numbers: Float64Array, at: number, index: number): T;
  /** Whether it may yet change, although a later record has come. The last one always may. */
  isOpen?(record: T): boolean;
}

/** Each read makes a new object, so records cannot be compared by identity. */
export class PackedList<T> implements List<T> {
  readonly #chunks: Float64Array[] = [];
  #packed = 0;
  readonly #open: T[] = [];

  constructor(private readonly packing: Packing<T>) {}

  get length(): number {
    return this.#packed + this.#open.length;
  }

  push(record: T): void {
    const { packing, packing: { width } } = this;
    const open = this.#open;
    let count = 0;
    for (; count < open.length && !packing.isOpen?.(open[count]); count++) {
      const row = this.#packed++ % CHUNK_ROWS;
      if (row === 0) this.#chunks.push(new Float64Array(CHUNK_ROWS * width));
      this.#chunks.at(-1)!.set(packing.pack(open[count]), row * width);
    }
    open.splice(0, count);
    open.push(record);
  }

  /** Like an array's brackets, it gives nothing outside the list. */
  get(index: number): T {
    if (index < 0 || index >= this.#packed) return this.#open[index - this.#packed];
    const chunk = this.#chunks[Math.floor(index / CHUNK_ROWS)];
    return this.packing.unpack(chunk, index % CHUNK_ROWS * this.packing.width, index);
  }

  at(index: number): T | undefined {
    return this.get(index < 0 ? index + this.length : index);
  }

  *values(): Generator<T, undefined> {
    for (let index = 0; index < this.length; index++) yield this.get(index);
  }

  [Symbol.iterator](): Generator<T, undefined> {
    return this.values();
  }
}

/** Some neighbouring records of a list, which are unpacked only as they are read. */
export class ListRange<T> implements List<T> {
  constructor(
    private readonly list: List<T>,
    private readonly start: number,
    readonly length: number,
  ) {}

  at(index: number): T | undefined {
    const nth = index < 0 ? index + this.length : index;
    return nth >= 0 && nth < this.length ? this.list.at(this.start + nth) : undefined;
  }

  *values(): Generator<T, undefined> {
    for (let nth = 0; nth < this.length; nth++) yield this.list.at(this.start + nth)!;
  }

  [Symbol.iterator](): Generator<T, undefined> {
    return this.values();
  }
}

/** Numbers the few values that many records share. */
export class Palette<T> {
  readonly values: T[] = [];
  readonly #numbers = new Map<T, number>();

  numberOf(value: T): number {
    return this.#numbers.getOrInsertComputed(value, () => this.values.push(value) - 1);
  }
}
