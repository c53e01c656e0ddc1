import assert from "assert";
import { drawText, textWidth } from "./text.ts";

/** Rows of the text as drawn: each pixel's colour as a digit, or a dot where nothing was drawn. */
function render(text, style = { colour: 1 }) {
  const size = style.size ?? 1;
  const rows = Array.from({ length: 8 * size }, () => Array(textWidth(text, size)).fill("."));
  const surface = {
    drawPixel: (x, y, colour) => rows[y][x] = colour,
    fillRect(x, y, width, height, colour) {
      for (const row of rows.slice(y, y + height)) row.fill(colour, x, x + width);
    },
  };
  drawText(surface, text, 0, 0, style);
  return rows.map((row) => row.join(""));
}

Deno.test("letters stand six pixels apart, on whatever is there", () => {
  assert.deepEqual(render("Lp"), [
    "1...........",
    "1...........",
    "1.....1111..",
    "1.....1...1.",
    "1.....1...1.",
    "1.....1...1.",
    "11111.1111..",
    "......1.....",
  ]);
});

Deno.test("a background fills the whole cell, at any size", () => {
  const small = render("F", { colour: 1, background: 0 });
  assert.deepEqual(small, render("F").map((row) => row.replaceAll(".", "0")));
  const doubled = small.map((row) => row.replace(/./g, "$&$&")).flatMap((row) => [row, row]);
  assert.deepEqual(render("F", { colour: 1, background: 0, size: 2 }), doubled);
});

Deno.test("each printable character has a glyph of its own, and any other is one box", () => {
  const printable = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
  const glyphs = [...printable, "é"].map((character) => render(character).join());
  assert.equal(new Set(glyphs).size, 96);
  assert.deepEqual(render("🚀"), render("é"));
});
