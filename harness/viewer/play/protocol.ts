// What the game's page and its server say to each other. The program runs in the server, so that
// it is the very code that `verify` replays, and the page sees only its bus.

import type { Controls } from "../../../core/program.ts";
import { formatHash, hash64 } from "../../basics/hash.ts";
import type { BusHeader } from "../../bus/recording.ts";

export interface PlayData {
  readonly name: string;
  readonly controls: Controls;
  /** It names the display. */
  readonly header: BusHeader;
}

export interface TickReply {
  /** The tick's traffic, as a trace's blocks in base64. */
  readonly blocks: readonly string[];
  readonly endNs: number;
}

/** What the page has shown. A saved game must replay to just this. */
export interface Seen {
  readonly frames: number;
  /** The `digestOf` those frames' hashes. */
  readonly digest: string;
  /** The hash of the glass now. */
  readonly picture: string;
}

export interface SaveReply {
  readonly frames: number;
  readonly files: readonly string[];
  /** Why the new case will not pass as it stands. */
  readonly problems: readonly string[];
}

export function digestOf(hashes: readonly string[]): string {
  return formatHash(hash64(new TextEncoder().encode(hashes.join())));
}
