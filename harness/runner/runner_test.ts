import assert from "assert";
import { copyOfBatch } from "../bus/batch.ts";
import { programSource } from "../sources/program/replay.ts";
import { Runner } from "./runner.ts";

const MS = 1e6;
const CONTROLS = {
  stick: false,
  buttons: { fire: "" },
  analog: { level: "" },
  encoders: { knob: "" },
  touch: "screen",
  serial: "port",
};

function send(board, opcode, ...data) {
  board.command(opcode);
  for (const byte of data) board.data(byte);
}

/** Runs `tick` every `tickMs` on a cleared display, and gives what was sent and what it returned. */
async function play(tick, run, { madctl = 0x48, frames, tickMs = 10 } = {}) {
  const seen = [];
  const program = {
    name: "test",
    controls: CONTROLS,
    start(board) {
      for (const command of [[0x11], [0x36, madctl], [0x29], [0x2c, 0, 0, 0]]) {
        send(board, ...command);
      }
      let count = 0;
      return {
        state: {},
        tick() {
          seen.push(tick(board, count++));
          board.delayMs(tickMs);
        },
      };
    },
  };
  await using runner = await Runner.start(programSource(program), {
    name: "test",
    run: { inputs: [], ...run },
    display: { controller: "ili9488" },
    frames,
  });
  const batches = await Array.fromAsync(runner.batches(), copyOfBatch);
  return {
    seen,
    report: runner.report,
    bytes: batches.flatMap(({ bytes }) => [...bytes]),
    events: batches.flatMap(({ events }) => events),
  };
}

const changes = (seen) =>
  seen.flatMap((value, tick) =>
    JSON.stringify(value) === JSON.stringify(seen[tick - 1]) ? [] : [[tick, value]]
  );

Deno.test("each kind of control reaches the firmware, by tick and by time", async () => {
  const read = async (reader, ...inputs) =>
    changes((await play(reader, { ticks: 40, inputs })).seen);
  assert.deepEqual(
    await read((board) => board.isPressed("fire"), { tick: 2, tap: "FIRE" }, {
      at: "195ms",
      press: "fire",
    }),
    [[0, false], [2, true], [12, false], [22, true]],
  );
  assert.deepEqual(
    await read((board) => board.readAnalog("level"), { at: "45ms", set: { level: 7 } }),
    [[0, 512], [5, 7]],
  );
  assert.deepEqual(
    (await read((board) => board.readEncoder("knob"), { tick: 1, turn: { knob: -2 } }, {
      tick: 20,
      turn: { knob: 1 },
    }))
      .map(([, clicks]) => clicks),
    [0, -1, -2, -1],
  );
  assert.deepEqual(
    await read((board) => board.readTouch("screen"), { tick: 3, touch: [5, 400] }, {
      tick: 6,
      release: "screen",
    }),
    [[3, { x: 5, y: 400 }], [6, undefined]],
  );
  assert.deepEqual(
    await read((board) => board.readSerial("port"), { tick: 1, send: "go" }, {
      tick: 1,
      send: "\n",
    }),
    [[0, ""], [1, "go\n"], [2, ""]],
  );
});

Deno.test("a step that waits for a still picture comes at the same screen, however slow the firmware", async () => {
  const inputs = [{ when: "still", name: "done" }, { when: "still", press: "fire" }];
  for (const steps of [5, 80]) {
    const { seen, events, report } = await play((board, tick) => {
      send(board, 0x2c, Math.min(tick, steps) % 2 * 252, Math.min(tick, steps) * 2, 0);
      return board.isPressed("fire");
    }, { inputs });
    const pressedAt = seen.indexOf(true);
    assert.ok(pressedAt >= steps + 25 && pressedAt <= steps + 30, `${pressedAt}`);
    assert.deepEqual(events.filter(({ kind }) => kind === "screen").map(({ label }) => label), [
      "done",
    ]);
    assert.deepEqual([report.endedBy, report.unmadeSteps], ["stop", []]);
  }
});

Deno.test("a picture that never comes to rest is waited for for a minute", async () => {
  const clock = (board, tick) => {
    send(board, 0x2c, tick % 64 * 4, 0, 0);
    board.delayMs(190);
  };
  await assert.rejects(
    play(clock, { inputs: [{ when: "still", tap: "fire" }] }),
    /ran for 60 seconds of its own time without its picture coming to rest/,
  );
});

Deno.test("a picture that alternates is not still, however quick its ticks", async () => {
  const run = { inputs: [{ when: "still", tap: "fire" }], stop: { time: 2000 * MS } };
  for (const [tickMs, ticksEach] of [[3, 1], [1.5, 2], [1.1, 1]]) {
    const blink = (board, tick) => {
      if (tick % ticksEach === 0) send(board, 0x2c, tick / ticksEach % 2 * 252, 0, 0);
    };
    assert.deepEqual((await play(blink, run, { tickMs })).report.unmadeSteps, [0], `${tickMs}`);
  }
  const repaint = (board) => send(board, 0x2c, 252, 0, 0);
  assert.deepEqual((await play(repaint, run, { tickMs: 1 })).report.unmadeSteps, []);
});

Deno.test("a stop that waits for a picture says if the display is off", async () => {
  const off = (board) => send(board, 0x28);
  for (const run of [{ stop: { frames: 5 } }, { inputs: [{ when: "still", tap: "fire" }] }]) {
    const { failure } = await play(off, run, { tickMs: 500 }).catch((error) => error);
    assert.equal(failure.kind, "unfinished");
    assert.match(failure.message, /^the display is switched off/);
  }
});

Deno.test("firmware that rests before its last frame is unfinished, and has not hung", async () => {
  const { failure } = await play(() => {}, { stop: { frames: 5 } }, { tickMs: 500 })
    .catch((error) => error);
  assert.equal(failure.kind, "unfinished");
  assert.match(failure.message, /^it sent nothing after .* the 5 frames that stop\.frames/);
});

Deno.test("steps that were never read, or never came, are reported", async () => {
  const inputs = [
    { tick: 1, press: "fire" },
    { tick: 1, set: { level: 3 } },
    { at: "9s", release: "fire" },
    { when: "still", tap: "fire" },
  ];
  const { report } = await play((board) => board.isPressed("fire"), { ticks: 5, inputs });
  assert.deepEqual([report.unreadSteps, report.unmadeSteps], [[1], [2, 3]]);
});

Deno.test("a stop by time or by frames never cuts a command in two", async () => {
  const draw = (board, tick) => {
    send(board, 0x2c);
    board.repeatData(Uint8Array.of(tick * 4 + 4), 3000);
    board.frame("play");
  };
  const opening = 8;
  for (const time of [1 * MS, 5 * MS, 21 * MS, 55 * MS]) {
    const { bytes } = await play(draw, { stop: { time } });
    assert.ok(bytes.length > opening && (bytes.length - opening) % 3001 === 0, `${bytes.length}`);
  }
  const { bytes } = await play(draw, { stop: { frames: 7 } }, { frames: { by: "marks" } });
  assert.equal(bytes.length, opening + 7 * 3001);
});

Deno.test("a crash after the stop is no part of the run", async () => {
  const crashesLate = (board, tick) => {
    if (tick === 9) throw new Error("late");
    send(board, 0x2c, tick * 4, 0, 0);
    board.frame("play");
  };
  assert.equal((await play(crashesLate, { stop: { time: 50 * MS } })).report.endedBy, "stop");
  await assert.rejects(play(crashesLate, { stop: { time: 500 * MS } }), /late/);
});
