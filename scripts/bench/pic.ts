// Times PIC images through the command, beside gpsim on the same image.

import { join } from "node:path";
import { pic16Hex, pic18Hex } from "../../harness/chips/pic/testing/programs.ts";
import { FOLDER } from "./files.ts";
import { heading, measure, megabytes, row, spiglass, time } from "./measure.ts";

const SECONDS = 60;
/** Both chips run at 32 MHz. */
const MILLION_CYCLES = 8 * SECONDS;

/**
 * Wakes an ILI9341, and fills it over and over. `pixel` leaves each colour in 0x72 and 0x73. It
 * clears the watchdog, since gpsim takes no configuration from a .hex file.
 */
function fills(lat: string, pixel: string): string {
  const command = (code: number): string =>
    `bcf ${lat}, 1 | movlw ${code} | call send | bsf ${lat}, 1`;
  const data = (...bytes: number[]): string =>
    bytes.map((byte) => `movlw ${byte} | call send`).join("|");
  return `${command(0x11)} | ${command(0x3a)} | ${data(0x55)} | ${command(0x29)}
    clrf 0x74 | clrf 0x72 | clrf 0x73
    frame: incf 0x74, f | ${command(0x2a)} | ${data(0, 0, 0, 239)} | ${command(0x2b)} | ${
    data(0, 0, 0, 255)
  }
    ${command(0x2c)} | clrf 0x70
    line: clrwdt | movlw 240 | movwf 0x71
    dot: ${pixel} | movf 0x72, w | call send | movf 0x73, w | call send
    decfsz 0x71, f | goto dot | decfsz 0x70, f | goto line | goto frame`;
}

const FLAT = "movf 0x74, w | movwf 0x72 | movwf 0x73";

/** The column times the row and frame, by shifts and additions, as XC8 multiplies on a PIC16. */
function product(status: string, rotate: string): string {
  return `movf 0x70, w | addwf 0x74, w | movwf 0x73 | clrf 0x72 | movlw 8 | movwf 0x75 | movf 0x71, w
    bit: bcf ${status}, 0 | btfsc 0x73, 0 | addwf 0x72, f | ${rotate} 0x72, f | ${rotate} 0x73, f
    decfsz 0x75, f | goto bit`;
}

/** `send` is as MCC writes it: it waits for the interrupt flag, clears it and reads the reply. */
const onPic18 = (pixel: string): Uint8Array =>
  pic18Hex(`put OSCCON, 0x70 | bsf OSCTUNE, PLLEN | clrf LATC | put TRISC, 0x10
    put SSPSTAT, 0x40 | put SSPCON1, 0x20 | ${fills("LATC", pixel)}
    send: movwf 0x76 | movff 0x76, SSPBUF | await PIR1, SSPIF | bcf PIR1, SSPIF | movf SSPBUF, w | return`);

const onPic16 = (pixel: string): Uint8Array =>
  pic16Hex(`put 0x1f23, 0x14 | put 0x1f25, 0x15 | put 0x18f, 0x40 | put 0x190, 0x20 | put 0x13, 0x10
    ${fills("0x18", pixel)}
    send: movwf 0x76 | movf 0x76, w | bank 0x18c | movwf 0x18c | await 0x70f, 0 | bcf 0x70f, 0
    get 0x18c | bank 0 | return`);

export async function benchPic(): Promise<void> {
  heading(
    `PIC images, for ${SECONDS} emulated seconds`,
    "Chip",
    "Firmware",
    "`spiglass render`",
    "Memory",
    "Million cycles a second",
    "The same for `check`",
    "gpsim",
    "Ratio",
  );
  for (
    const [chip, what, hex] of [
      ["pic16f18877", "Busy: fills by SPI", onPic16(FLAT)],
      ["pic16f18877", "Busy: arithmetic", onPic16(product("3", "rrf"))],
      ["pic18f4620", "Busy: fills by SPI", onPic18(FLAT)],
      ["pic18f4620", "Busy: arithmetic", onPic18(product("STATUS", "rrcf"))],
    ] as const
  ) {
    Deno.writeFileSync(join(FOLDER, "busy.hex"), hex);
    const input = `busy.hex --chip ${chip} --controller ili9341 --stop-time ${SECONDS}s`;
    const ours = await spiglass(`render ${input} -o busy.png`);
    const checked = await spiglass(`check ${input}`);
    const gpsim = chip === "pic18f4620" ? await timeGpsim() : undefined;
    row(
      chip,
      what,
      time(ours.seconds),
      megabytes(ours.megabytes),
      Math.round(MILLION_CYCLES / ours.seconds),
      Math.round(MILLION_CYCLES / checked.seconds),
      gpsim ? Math.round(MILLION_CYCLES / gpsim) : "Lacks the chip",
      gpsim ? (gpsim / ours.seconds).toFixed(1) : "",
    );
  }
}

async function timeGpsim(): Promise<number> {
  const script = `load p18f4620 busy.hex\nbreak c ${MILLION_CYCLES * 1e6}\nrun\nquit\n`;
  Deno.writeTextFileSync(join(FOLDER, "busy.stc"), script);
  // gpsim never ends if it could not load the image.
  return (await measure(["timeout", "300", "gpsim", "-i", "-c", "busy.stc"], { runs: 1 })).seconds;
}
