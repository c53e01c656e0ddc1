// Hands what a decoder sees to each group of rules.

import type { BusEvent } from "../bus/events.ts";
import type { Decoder, Observer } from "../frames/decoder.ts";
import type { CommandRecord } from "../panel/command_record.ts";
import * as op from "../panel/opcodes.ts";
import { CommandRules } from "./command_rules.ts";
import { CoverageRules } from "./coverage_rules.ts";
import { type RuleName, type RuleReport, WIRE_FAULTS } from "./finding.ts";
import { ShowingRules } from "./showing_rules.ts";
import { FindingList } from "./finding_list.ts";
import { OrientationRules } from "./orientation_rules.ts";
import { ProtocolRules } from "./protocol_rules.ts";
import { WaitRules } from "./wait_rules.ts";
import { WireRules } from "./wire_rules.ts";
import { WriteRules } from "./write_rules.ts";

// Every command passes here, and V8 folds local constants where it would load an import.
const { CASET, NO_COMMAND, PASET, RAMWR, RAMWRC } = op;

/** Faults of the lines or the analyser, which a reset does not cure. */
const LASTING: readonly RuleName[] = [
  "undersampled",
  "spike",
  "noise",
  "other-display",
  "unmodelled",
  "cs-setup",
  "dead-line",
  "dc-inverted",
  "spi-mode",
  "clock-rate",
];

/** Checks every protocol rule as a decoder plays. */
export class Rules implements Observer {
  readonly #decoder: Decoder;
  readonly #findings: FindingList;
  readonly #wire: WireRules;
  readonly #waits: WaitRules;
  readonly #commands: CommandRules;
  readonly #writes: WriteRules;
  readonly #showing: ShowingRules;
  readonly #orientation: OrientationRules;
  readonly #coverage: CoverageRules;
  readonly #protocol: ProtocolRules;
  #hasDrawn = false;
  #isForeign = false;

  /** Starts watching `decoder`. */
  constructor(decoder: Decoder) {
    const findings = this.#findings = new FindingList(decoder);
    this.#decoder = decoder;
    this.#wire = new WireRules(decoder, findings);
    this.#waits = new WaitRules(decoder, findings);
    this.#commands = new CommandRules(decoder, findings);
    this.#protocol = new ProtocolRules(decoder, findings);
    this.#coverage = new CoverageRules(decoder, findings);
    this.#writes = new WriteRules(decoder, findings, this.#coverage);
    this.#showing = new ShowingRules(decoder, findings, this.#writes, this.#coverage);
    this.#orientation = new OrientationRules(decoder, findings, this.#writes);
    decoder.observe(this);
  }

  get ignoresPlainWindows(): boolean {
    return this.#waits.wait === undefined && this.#commands.sawWholeWindow;
  }

  get ignoresLonePixels(): boolean {
    return this.#writes.expectsLonePixels && this.#wire.ignoresWrites &&
      this.#protocol.signs.isDecided;
  }

  lonePixels(count: number): void {
    this.#writes.lonePixels(count);
  }

  command(command: CommandRecord): void {
    if (command.ignored) return;
    const { opcode } = command;
    this.#wire.command(command);
    if (!this.#protocol.signs.isDecided) this.#protocol.signs.add(command);
    if (opcode === RAMWR || opcode === RAMWRC) {
      this.#writes.write(command);
    } else if (opcode === CASET || opcode === PASET) {
      this.#commands.window(command);
    } else {
      if (opcode === NO_COMMAND) this.#wire.orphan(command);
      this.#writes.settleDoubt();
      this.#commands.other(command);
      this.#showing.command(command);
      this.#orientation.command(command);
      return this.#waits.command(command);
    }
    if (this.#waits.wait) this.#waits.command(command);
  }

  event(event: BusEvent): void {
    if (event.kind === "frame") return;
    this.#wire.event(event);
    this.#waits.event(event);
    if (event.kind !== "reset" || !event.active) return;
    this.#writes.settleDoubt();
    // Lines flap at power-up, and the reset wipes whatever that did.
    this.#hasDrawn ||= this.#writes.pixelsWritten > 0;
    if (!this.#hasDrawn) this.#findings.keepOnly(LASTING);
    this.#showing.reset();
    this.#orientation.reset();
  }

  hold(): void {
    this.#wire.hold();
  }

  frame(): void {
    this.#writes.frame();
    this.#showing.frame();
    this.#coverage.frame();
    this.#orientation.frame();
  }

  end(): void {
    for (
      const part of [
        this.#waits,
        this.#commands,
        this.#writes,
        this.#showing,
        this.#orientation,
        this.#wire,
      ]
    ) {
      part.end();
    }
    if (this.#wire.inconclusiveBy) return;
    this.#isForeign = this.#protocol.end(
      WIRE_FAULTS.some((rule) => this.#findings.has(rule, "error")),
    );
  }

  /** Call it once the decoder has finished. Findings of the `allowed` rules are left out. */
  report(allowed: readonly RuleName[] = []): RuleReport {
    const inconclusiveBy = this.#isForeign ? "unknown-protocol" : this.#wire.inconclusiveBy;
    const inconclusive = inconclusiveBy !== undefined;
    if (inconclusiveBy) this.#findings.keepOnly([inconclusiveBy]);
    const { timing, resetObserved } = this.#decoder.setup.header;
    const notChecked = timing === "absent"
      ? ["Waits were not checked: the input has no times."]
      : resetObserved || timing === "emulated"
      ? []
      : ["The wait after reset was not checked: RESET was not captured."];
    const findings = this.#findings.folded(({ rule, severity }) =>
      inconclusive ? severity !== "error" : !allowed.includes(rule)
    );
    return { findings, inconclusive, notChecked };
  }
}
