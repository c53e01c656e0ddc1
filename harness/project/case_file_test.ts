import assert from "assert";
import { ILI9488 } from "../panel/controllers.ts";
import { formatCase, parseCase } from "./case_file.ts";
import { formatGolden, parseGolden } from "../cases/golden.ts";

const SOURCE = '"source": { "program": "bounce", "ticks": 9 }';
const plain = (value) => JSON.parse(JSON.stringify(value));

Deno.test("a case may have comments, trailing commas and any letter case in its values", () => {
  const spec = parseCase(
    `// a note\n{ ${SOURCE}, "inputs": [{ "tick": 2, "press": "c", },], "budgets": { "play": { "time": "1.5 MS" } } }`,
    "a.json",
  );
  assert.deepEqual(plain([spec.inputs, spec.budgets]), [[{ tick: 2, press: "c" }], {
    play: { time: 1.5e6 },
  }]);
});

Deno.test("a mistake in a case is refused with its field's path", () => {
  const mistakes = {
    [`${SOURCE}, "budget": {}`]: /a\.json, budget: there is no such field\. Did you mean "budgets"/,
    '"source": { "progam": "bounce", "ticks": 9 }': /source\.progam: .*Did you mean "program"/,
    '"source": { "program": "bounce" }': /source\.ticks: it is missing/,
    '"source": { "command": "make run" }': /source\.command: .*No shell/,
    [`${SOURCE}, "inputs": [{ "tick": 9, "press": "B" }]`]: /inputs\[0\]\.tick: tick 9 never comes/,
    [`${SOURCE}, "inputs": [{ "tick": 1, "at": "2s" }]`]:
      /inputs\[0\]: .*just one of tick, at and when/,
    [`${SOURCE}, "controls": { "a": { "buton": "RB4" } }`]:
      /controls\.a\.buton: .*Did you mean "button"/,
    [`${SOURCE}, "controls": { "a": { "button": true }, "A": { "button": true } }`]:
      /a name of its own/,
    [`${SOURCE}, "budgets": { "play": { "time": 90 } }`]:
      /budgets\.play\.time: 90 will not do.*"90ms"/,
    [`${SOURCE}, "budgets": { "play": {} }`]: /budgets\.play: .*Give it a time/,
    [`${SOURCE}, "budgets": { "constructor": { "time": 1 } }`]: /budgets\.constructor\.time/,
    [`${SOURCE}, "budgets": { "a": { "bytes": 1 }, "A": { "bytes": 9 } }`]: /each label one budget/,
    [`${SOURCE}, "budgets": {},\n"budgets": {}`]: /line 2: "budgets" is given twice/,
    [`${SOURCE}, "description": "\\":", "d\\u0065scription": "::"`]: /"description" is given twice/,
    [`${SOURCE}, "display": { "controller": "ILI9848" }`]: /display: .*Did you mean "ili9488"/,
    [`${SOURCE}, "allow": ["toosoon"]`]: /allow\[0\]: .*Did you mean "too-soon"/,
    [`${SOURCE}\n"masks": []`]: /line 2, column \d+: it is not JSON/,
    [`${SOURCE}, "masks": ${"[".repeat(99999)}`]: /it is not JSON/,
  };
  for (const [fields, message] of Object.entries(mistakes)) {
    assert.throws(() => parseCase(`{ ${fields} }`, "a.json"), message);
  }
});

Deno.test("a new case reads back as it was written", () => {
  const spec = {
    source: {
      kind: "program",
      program: "asteroids",
      seed: 7,
      ticks: 9,
      options: { rand: "c90" },
      cpuClock: 16e6,
      spiClock: 31250,
    },
    display: { module: "st7789-135x240", offset: [1, 2] },
    frames: { holdNs: 12e6, cut: { x: 0, y: 0, width: 2, height: 3 } },
    inputs: [{ tick: 1, stick: [1, 2], release: ["A", "B"] }],
    budgets: { 'a "b"': { time: 1_234_567, bytes: 0 } },
    allow: ["too-soon"],
  };
  assert.deepEqual(plain(parseCase(formatCase(spec), "a.json")), spec);
});

Deno.test("a golden reads back as it was written, and a wrong line is named", () => {
  const golden = {
    rotation: 3,
    settings: new Map([[0x34, ""], [0xc5, "00 12 80"]]),
    frames: [{ label: "a # <b>", hash: "00000000000000ff" }, {
      label: "play",
      hash: "0123456789abcdef",
    }],
    tones: [{ frame: 1, hz: 440.5 }, { frame: 2, hz: 0 }],
  };
  const text = formatGolden(golden, ILI9488);
  const read = parseGolden(text, "a.golden");
  assert.deepEqual({ ...read, frames: [...read.frames] }, golden);
  assert.throws(
    () => parseGolden(text.replace("0123456789abcdef", "0123"), "a.golden"),
    /a\.golden, line 9: /,
  );
  assert.throws(() => parseGolden("\n", "a.golden"), /it is empty/);
});
