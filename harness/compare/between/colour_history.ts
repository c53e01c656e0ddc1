// The colours that each pixel has had on one side, in order, for the other side to follow.

const BLOCK_STAYS = 1 << 16;
/** A stay has its pixel with a bit for whether it lasted, its colour, and the step to its next. */
const [PIXEL_AND_LASTED, COLOUR, STEP, FIELDS] = [0, 1, 2, 3];
const NONE = -1;

/** A colour's stay on a pixel, by its number in a stretch. */
export type StrayListener = (pixel: number, stay: number) => void;

/** Stays are numbered as they are added. The oldest can be forgotten, which bounds the memory. */
export class ColourHistory {
  #count = 0;
  #forgotten = 0;
  readonly #blocks: (Int32Array | undefined)[] = [];
  readonly #spareBlocks: Int32Array[] = [];
  /** For each pixel: its last stay, the one that the other side is at, and the next that it owes. */
  readonly #last: Float64Array;
  readonly #reached: Float64Array;
  readonly #owed: Float64Array;

  constructor(pixelCount: number) {
    [this.#last, this.#reached, this.#owed] = [0, 1, 2].map(() =>
      new Float64Array(pixelCount).fill(NONE)
    );
  }

  get count(): number {
    return this.#count;
  }

  add(pixel: number, colour: number, hasLasted: boolean): void {
    const stay = this.#count++;
    if (stay % BLOCK_STAYS === 0) {
      this.#blocks.push(this.#spareBlocks.pop() ?? new Int32Array(FIELDS * BLOCK_STAYS));
    }
    this.#set(stay, PIXEL_AND_LASTED, pixel << 1 | Number(hasLasted));
    this.#set(stay, COLOUR, colour);
    this.#set(stay, STEP, 0);
    const last = this.#last[pixel];
    if (last !== NONE) this.#set(last, STEP, stay - last);
    this.#last[pixel] = stay;
    if (this.#reached[pixel] === NONE) this.#reached[pixel] = stay;
    if (hasLasted && this.#owed[pixel] === NONE) this.#owed[pixel] = stay;
  }

  /** The other side shows a colour, however briefly. True if it owed that one. */
  noteShown(pixel: number, colour: number): boolean {
    let [stay, wasOwed] = [this.#owed[pixel], false];
    for (; stay !== NONE; stay = this.#after(stay)) {
      if ((this.#get(stay, PIXEL_AND_LASTED) & 1) === 0) continue;
      if (this.#get(stay, COLOUR) !== colour) break;
      wasOwed = true;
    }
    this.#owed[pixel] = stay;
    return wasOwed;
  }

  /** Moves on to this side's next stay of a colour, or to its `present` one. False if it has none. */
  reach(pixel: number, colour: number, present: number): boolean {
    let stay = this.#reached[pixel];
    while (stay !== NONE && this.#get(stay, COLOUR) !== colour) stay = this.#after(stay);
    if (stay === NONE && colour !== present) return false;
    this.#reached[pixel] = stay;
    return true;
  }

  /** Forgets the stays before `end`, and tells of those that lasted and are still owed. */
  forgetUpTo(end: number, lost: StrayListener): void {
    for (let stay = this.#forgotten; stay < end; stay++) {
      const [fields, next] = [this.#get(stay, PIXEL_AND_LASTED), this.#after(stay)];
      const pixel = fields >> 1;
      if (next === NONE) this.#last[pixel] = NONE;
      if (this.#reached[pixel] === stay) this.#reached[pixel] = next;
      if (this.#owed[pixel] === stay) {
        this.#owed[pixel] = next;
        if (fields & 1) lost(pixel, stay);
      }
      if ((stay + 1) % BLOCK_STAYS === 0) this.#freeBlock(Math.floor(stay / BLOCK_STAYS));
    }
    this.#forgotten = end;
  }

  /** Forgets them all, and numbers the next from 0. */
  clear(): void {
    this.forgetUpTo(this.#count, () => {});
    this.#freeBlock(this.#blocks.length - 1);
    this.#blocks.length = this.#count = this.#forgotten = 0;
  }

  #freeBlock(index: number): void {
    const block = this.#blocks[index];
    if (block) this.#spareBlocks.push(block);
    this.#blocks[index] = undefined;
  }

  #after(stay: number): number {
    const step = this.#get(stay, STEP);
    return step === 0 ? NONE : stay + step;
  }

  #get(stay: number, field: number): number {
    return this.#blocks[stay / BLOCK_STAYS | 0]![(stay & BLOCK_STAYS - 1) * FIELDS + field];
  }

  #set(stay: number, field: number, value: number): void {
    this.#blocks[stay / BLOCK_STAYS | 0]![(stay & BLOCK_STAYS - 1) * FIELDS + field] = value;
  }
}
