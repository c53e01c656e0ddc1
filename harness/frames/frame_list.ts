// All the frames of a run, in little memory.

import { type Frame, type Hold, NO_HOLDS } from "./frame.ts";
import { PackedList, Palette } from "./packed_list.ts";

/** All that a golden keeps of a frame. */
export type Picture = Pick<Frame, "label" | "hash">;

export function newFrameList(): PackedList<Frame> {
  const labels = new Palette<string>();
  const ends = new Palette<Frame["endedBy"]>();
  const holdsOf = new Map<number, readonly Hold[]>();
  return new PackedList<Frame>({
    width: 11,
    pack(frame) {
      const { index, label, hash, holds, endedBy, idle, worstIdleTurn } = frame;
      if (holds.length > 0) holdsOf.set(index, holds);
      return [
        labels.numberOf(label) << 8 | ends.numberOf(endedBy),
        frame.startNs,
        frame.endNs,
        frame.bytes,
        frame.commands,
        idle?.timeNs ?? NaN,
        idle?.bytes ?? NaN,
        worstIdleTurn?.timeNs ?? NaN,
        worstIdleTurn?.bytes ?? NaN,
        ...halvesOf(hash),
      ];
    },
    unpack: (numbers, at, index) => ({
      index,
      label: labels.values[numbers[at] >> 8],
      hash: hashAt(numbers, at + 9),
      startNs: numbers[at + 1],
      endNs: numbers[at + 2],
      bytes: numbers[at + 3],
      commands: numbers[at + 4],
      holds: holdsOf.get(index) ?? NO_HOLDS,
      endedBy: ends.values[numbers[at] & 0xff],
      idle: costAt(numbers, at + 5),
      worstIdleTurn: costAt(numbers, at + 7),
    }),
  });
}

export function newPictureList(): PackedList<Picture> {
  const labels = new Palette<string>();
  return new PackedList<Picture>({
    width: 3,
    pack: ({ label, hash }) => [labels.numberOf(label), ...halvesOf(hash)],
    unpack: (numbers, at) => ({ label: labels.values[numbers[at]], hash: hashAt(numbers, at + 1) }),
  });
}

const hashBytes = new Uint8Array(8);
const hashHalves = new Int32Array(hashBytes.buffer);

function halvesOf(hash: string): number[] {
  hashBytes.setFromHex(hash);
  return [hashHalves[0], hashHalves[1]];
}

function hashAt(numbers: Float64Array, at: number): string {
  hashHalves[0] = numbers[at];
  hashHalves[1] = numbers[at + 1];
  return hashBytes.toHex();
}

function costAt(numbers: Float64Array, at: number): Frame["idle"] {
  return Number.isNaN(numbers[at]) ? undefined : { timeNs: numbers[at], bytes: numbers[at + 1] };
}
