// Writes a file whole or not at all.

import { basename, dirname, join } from "node:path";
import { hash64 } from "../basics/hash.ts";
import { release } from "../basics/source.ts";
import { fileError, statOf } from "./file_errors.ts";
import { fileSource } from "./file_source.ts";
import { writeChunks } from "./write_all.ts";

export type Content = string | Uint8Array | AsyncIterable<Uint8Array>;

/** The ending of a file that is still being written. One is left behind only by a kill. */
export const UNFINISHED_SUFFIX = ".spiglass-tmp";

/** A file written in full beside its final place, and not yet put there. */
export class StagedFile implements AsyncDisposable {
  private constructor(private readonly target: string, readonly path: string) {}

  static async write(target: string, content: Content): Promise<StagedFile> {
    const real = statOf(target) ? Deno.realPathSync(target) : target;
    const unique = crypto.randomUUID().slice(0, 8);
    const path = join(
      dirname(real),
      `.${basename(real).slice(0, 40)}.${unique}${UNFINISHED_SUFFIX}`,
    );
    const staged = new StagedFile(real, path);
    try {
      await Deno.mkdir(dirname(real), { recursive: true });
      await writeChunks(path, chunksOf(content), { durable: true });
      return staged;
    } catch (error) {
      await staged[Symbol.asyncDispose]();
      throw fileError(target, "written", error);
    }
  }

  /** Puts it in place, unless the same bytes are there already. Says whether it did. */
  async commit(): Promise<boolean> {
    try {
      if (await haveSameBytes(this.path, this.target)) return false;
      await Deno.rename(this.path, this.target);
      return true;
    } catch (error) {
      throw fileError(this.target, "written", error);
    }
  }

  /** Puts it in place only if nothing is there, however many processes try at once. */
  async commitAsNew(): Promise<void> {
    try {
      await Deno.link(this.path, this.target);
    } catch (error) {
      // FAT and some network drives have no links.
      if (statOf(this.target)) throw fileError(this.target, "written", error);
      await this.commit();
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (statOf(this.path)) await Deno.remove(this.path);
  }
}

/** Writes a whole file or nothing, and leaves an equal one untouched. Says whether it wrote. */
export async function writeAtomically(path: string, content: Content): Promise<boolean> {
  // A device or a pipe must be written to, never replaced.
  if (statOf(path)?.isFile === false) {
    await writeChunks(path, chunksOf(content)).catch((error) => {
      throw fileError(path, "written", error);
    });
    return true;
  }
  await using staged = await StagedFile.write(path, content);
  return await staged.commit();
}

function chunksOf(content: Content): AsyncIterable<Uint8Array> | Uint8Array[] {
  if (typeof content === "string") return [new TextEncoder().encode(content)];
  return content instanceof Uint8Array ? [content] : content;
}

/** The first must exist. */
export async function haveSameBytes(path: string, other: string): Promise<boolean> {
  if (statOf(other)?.size !== statOf(path)!.size) return false;
  const digest = async (of: string): Promise<bigint> => {
    let hash = 0n;
    for await (const chunk of fileSource(of).stream()) {
      hash = hash64(chunk, hash);
      release(chunk);
    }
    return hash;
  };
  return await digest(path) === await digest(other);
}
