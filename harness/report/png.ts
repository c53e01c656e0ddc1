import { encode } from "fast-png";
import { type Image, toRgba } from "../panel/image.ts";

/** An image as a PNG file. Unknown pixels are transparent. */
export function encodePng(image: Image): Uint8Array {
  const { width, height } = image;
  return encode({ width, height, data: toRgba(image), channels: 4, depth: 8 });
}
