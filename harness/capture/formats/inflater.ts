// Inflates archive members, on a worker when that pays.

import * as zlib from "node:zlib";

export interface Inflated {
  /** One byte more than was asked for, at most. */
  readonly bytes: Uint8Array;
  readonly crc: number;
}

/** Why a member could not be inflated. */
export interface Failure {
  readonly code?: string;
  readonly message: string;
}

/** It also runs in the worker, from its own text, so it may use nothing else in this file. */
function inflate(library: typeof zlib, packed: Uint8Array, size: number): Inflated | Failure {
  try {
    const options = { chunkSize: size + 64, maxOutputLength: size + 1 };
    const { buffer, byteOffset, length } = library.inflateRawSync(packed, options);
    const bytes = new Uint8Array(buffer, byteOffset, length);
    return { bytes, crc: library.crc32(bytes) };
  } catch (thrown) {
    const { code, message } = thrown as Failure;
    return { code, message };
  }
}

/** Text rather than a file of its own, so that it survives bundling. */
const WORKER_SOURCE = `
  import * as zlib from "node:zlib";
  self.onmessage = ({ data: { packed, size } }) => {
    const result = (${inflate})(zlib, packed, size);
    packed.buffer.transfer(0);
    const isOwnBuffer = result.bytes && size >= 65536;
    self.postMessage(result, isOwnBuffer ? [result.bytes.buffer] : []);
  };
  self.postMessage("ready");`;

/** Inflates archive members: on this thread, until a worker has been asked for and has started. */
export class Inflater implements Disposable {
  #worker: Worker | undefined;
  #isReady = false;
  readonly #waiting: ((result: Inflated | Failure) => void)[] = [];

  get isParallel(): boolean {
    return this.#isReady;
  }

  startWorker(): void {
    if (this.#worker) return;
    const url = `data:text/javascript,${encodeURIComponent(WORKER_SOURCE)}`;
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.onmessage = ({ data }) => {
      if (this.#isReady) this.#waiting.shift()!(data);
      this.#isReady = true;
    };
  }

  /** It takes `packed`, with its buffer. A copy would lie in both threads until they collect it. */
  inflate(packed: Uint8Array<ArrayBuffer>, size: number): Promise<Inflated | Failure> {
    if (!this.#isReady) return Promise.resolve(inflate(zlib, packed, size));
    this.#worker!.postMessage({ packed, size }, [packed.buffer]);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  [Symbol.dispose](): void {
    this.#worker?.terminate();
  }
}
