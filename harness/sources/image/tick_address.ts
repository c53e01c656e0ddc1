// Finds the instruction at which each turn of the function that `--tick` names begins.

import { InputError, quote } from "../../basics/errors.ts";
import { suggest } from "../../basics/suggest.ts";
import type { ChipModel } from "../../chips/chip.ts";
import type { FirmwareImage } from "../../chips/firmware_image.ts";
import type { ImageSymbols } from "../../symbols/image_symbols.ts";

export function addressOfTick(
  name: string,
  symbols: ImageSymbols,
  model: ChipModel,
  image: FirmwareImage,
  place: string,
): number {
  const address = symbols.addressOf(name) ?? headOfInlined(name, symbols, model, image);
  if (address !== undefined) return address;
  const { functionNames } = symbols;
  throw new InputError(
    `${place}, tick`,
    `the image has no function ${quote(name)}`,
    functionNames.length === 0
      ? "It has no symbols: keep the compiler's .elf file beside it."
      : "If the compiler inlined it, mark it __attribute__((noinline)).\n" +
        suggest(name, functionNames),
  );
}

/**
 * Arduino's builds inline `loop` into `main`. Its first piece will not do, since that may have been
 * moved out of the loop. A turn begins where the caller's own code jumps back into it.
 */
function headOfInlined(
  name: string,
  symbols: ImageSymbols,
  model: ChipModel,
  image: FirmwareImage,
): number | undefined {
  const found = symbols.inlined(name);
  if (!found || !model.jumpsIn) return undefined;
  const { pieces, caller } = found;
  const isInside = (at: number): boolean =>
    pieces.some(({ start, end }) => start <= at && at < end);
  const heads = new Set(
    model.jumpsIn(image, caller.start, caller.end)
      .filter(({ from, to }) => to < from && !isInside(from) && isInside(to)).map(({ to }) => to),
  );
  return heads.size === 1 ? [...heads][0] : undefined;
}
