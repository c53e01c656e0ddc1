// Where memory writes begin and end, as far as that decides where a frame may end.

import type { Rect } from "../basics/rect.ts";
import { isMemoryWrite, startsWrite } from "../panel/command_kinds.ts";
import type { Panel } from "../panel/panel.ts";

/** Whether the last memory write has stopped part of the way through its window. */
export function isInsideWrite({ command, writer: { pointer } }: Panel): boolean {
  return isMemoryWrite(command.opcode) &&
    (pointer.column !== pointer.columnStart || pointer.page !== pointer.pageStart);
}

/** Whether the open command is a write of the kind that `cut` asks for. */
export function endsCutWrite(
  { command, writer: { pointer } }: Panel,
  cut: "writes" | Rect,
): boolean {
  if (!isMemoryWrite(command.opcode)) return false;
  if (startsWrite(command.opcode) && command.pixels === 0) return false;
  return cut === "writes" || (
    pointer.columnStart === cut.x && pointer.columnEnd === cut.x + cut.width - 1 &&
    pointer.pageStart === cut.y && pointer.pageEnd === cut.y + cut.height - 1
  );
}
