// The rules about the lines themselves, below the level of commands.

import { NS_PER_US } from "../basics/units.ts";
import type { BusEvent } from "../bus/events.ts";
import type { Decoder } from "../frames/decoder.ts";
import { isMemoryWrite, wakesPanel } from "../panel/command_kinds.ts";
import type { CommandRecord } from "../panel/command_record.ts";
import type { RuleName } from "./finding.ts";
import type { FindingList } from "./finding_list.ts";
import { Misreadings } from "./wire_misreading.ts";
import { DEAD_LINES, wordingOf } from "./wire_wording.ts";

/** With more commands than this and no parameter among them, D/C must be stuck. */
const MAX_BARE_COMMANDS = 64;
/** Less idle time than this, at both ends together, is no more than the gap between two bytes. */
const EDGE_NS = 50 * NS_PER_US;
const MIN_FILL_BYTES = 1000;
/** A read takes a dummy clock, and in reset the lines may do as they like. */
const FRAMING: readonly BusEvent["kind"][] = ["broken-byte", "dc-glitch", "bit-slip"];

export class WireRules {
  /** The one rule that has anything to say, if the capture shows too little to judge by. */
  inconclusiveBy: RuleName | undefined;
  #hasHeld = false;
  /** When noise came that no init has followed yet. */
  #noiseNs = Infinity;
  readonly #misreadings = new Misreadings();

  constructor(private readonly decoder: Decoder, private readonly findings: FindingList) {}

  get ignoresWrites(): boolean {
    return this.#noiseNs === Infinity && this.#misreadings.isDecided;
  }

  command(command: CommandRecord): void {
    this.#misreadings.command(command);
    if (!(command.endNs > this.#noiseNs)) return;
    // Drawing that goes on with no new init has lost whatever the noise hid.
    if (wakesPanel(command.opcode)) this.#noiseNs = Infinity;
    else if (isMemoryWrite(command.opcode)) this.inconclusiveBy ??= "noise";
  }

  event(event: BusEvent): void {
    const { panel, setup: { display: { controller } } } = this.decoder;
    const wording = wordingOf(event, controller);
    if (!wording || this.inconclusiveBy === "undersampled") return;
    const isReading = controller.commands.get(panel.command.opcode)?.role === "read";
    // Bytes that are out of step can pass for a read.
    const isExcused = panel.registers.inReset || (isReading && event.kind !== "bit-slip");
    if (isExcused && FRAMING.includes(event.kind)) return;
    if (event.kind === "noise" && panel.registers.commands > 0) this.#noiseNs = event.timeNs;
    if (event.kind === "undersampled" && event.edgesLost) {
      this.inconclusiveBy = "undersampled";
      this.findings.keepOnly([]);
    }
    this.findings.add(
      wording.rule,
      wording.severity,
      () => ({ ...wording, place: this.findings.here(event.timeNs) }),
      wording.variant,
    );
  }

  /** Data with no command before it. A capture that lies inside one long write is all such. */
  orphan({ startNs, endNs, dataBytes }: CommandRecord): void {
    const { setup, hasEnded, nowNs, panel } = this.decoder;
    const spansAll = hasEnded && panel.registers.commands === 0 &&
      startNs + nowNs - endNs < EDGE_NS;
    const isInsideWrite = spansAll && setup.header.timing === "measured" &&
      dataBytes > MIN_FILL_BYTES;
    if (!isInsideWrite || this.#hasHeld) return;
    this.inconclusiveBy ??= "dead-line";
    this.findings.add("dead-line", "warning", () => ({
      message: "D/C is high throughout, and the clock runs from the first sample to the last. " +
        "Either it is stuck, or the whole capture lies inside one memory write.",
      remedy: "Capture for longer, or from reset.",
    }));
  }

  hold(): void {
    this.#hasHeld = true;
  }

  end(): void {
    if (this.inconclusiveBy) return;
    this.#checkMisreadings();
    if (this.findings.has("dead-line", "error")) return;
    const { bytes, commands } = this.decoder.panel.registers;
    const isStuck = commands === 0 || (commands === bytes && commands > MAX_BARE_COMMANDS);
    if (!isStuck) return;
    this.findings.add("dead-line", "error", () =>
      bytes > 0 ? DEAD_LINES.dc : {
        message: "There is no display traffic at all.",
        remedy: "Check the wiring, and that the firmware runs.",
        explains: "everything",
      });
  }

  #checkMisreadings(): void {
    const place = { frame: 0 };
    if (this.#misreadings.isDataCommandInverted) {
      this.findings.add("dc-inverted", "error", () => ({
        message: "D/C is inverted: it is high for commands, and low for their data.",
        remedy: "Drive D/C low for a command and high for data. In a device tree or a driver's " +
          "settings, check the pin's polarity.",
        place,
        explains: "everything",
      }));
    } else if (this.#misreadings.areBitsReversed) {
      this.findings.add("spi-mode", "error", () => ({
        message: "The commands make sense only with their bits reversed.",
        remedy: "Send the most significant bit first.",
        place,
        explains: "everything",
      }), "bit order");
    }
  }
}
