// All the frames of a run, in little memory.

import { type Frame, type Hold, NO_HOLDS } from "./frame.ts";
import { PackedList, Palette } from "./packed_list.ts";

export function newFrameList(): PackedList<Frame> {
  const labels = new Palette<string>();
  const ends = new Palette<Frame["endedBy"]>();
  const hashes: string[] = [];
  const holdsOf = new Map<number, readonly Hold[]>();
  return new PackedList<Frame>({
    width: 9,
    pack(frame) {
      const { index, label, hash, holds, endedBy, idle, worstIdleTurn } = frame;
      hashes.push(hash);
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
      ];
    },
    unpack: (numbers, at, index) => ({
      index,
      label: labels.values[numbers[at] >> 8],
      hash: hashes[index],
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

function costAt(numbers: Float64Array, at: number): Frame["idle"] {
  return Number.isNaN(numbers[at]) ? undefined : { timeNs: numbers[at], bytes: numbers[at + 1] };
}
