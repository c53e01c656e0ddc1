// A PIC's time: the count of instruction cycles, what they come to in nanoseconds, and alarms.

/** Keeps `left` a small integer, which the cores' loops need for their speed. */
const LONGEST_SLICE = 1 << 29;

/** Something that a peripheral will do at a later cycle. */
export class Alarm {
  cycle = Infinity;
  /** Its wait is in real time, and so does not stretch when the clock slows. */
  isRealTime = false;

  constructor(private readonly timeline: Timeline, readonly ring: (dueCycle: number) => void) {}

  get isSet(): boolean {
    return this.cycle !== Infinity;
  }

  at(cycle: number): void {
    this.isRealTime = false;
    this.timeline.move(this, cycle);
  }

  afterCycles(cycles: number): void {
    this.at(this.timeline.now + cycles);
  }

  afterNs(ns: number): void {
    this.afterCycles(Math.ceil(ns / this.timeline.cycleNs));
    this.isRealTime = true;
  }

  cancel(): void {
    this.at(Infinity);
  }
}

/**
 * The core runs in slices that end at the next alarm. An instruction reads at the cycle on which it
 * starts and writes one cycle later. Cycles are counted through sleep too.
 */
export class Timeline {
  /** Cycles to the end of the slice. The core counts it down, and may overshoot. */
  left = 0;
  /** The cycle at which the run in progress stops. */
  stopCycle = 0;
  cycleNs = 1000;
  /** The oscillator that the CPU runs on: four clocks a cycle. */
  systemHz = 4e6;
  /** The fast internal oscillator, which timers may use directly. */
  internalHz = 4e6;
  /** Sleep has stopped the system clock. */
  isClockStopped = false;
  /** Something happened that memory does not show, so a loop that looks idle may not be. */
  isDisturbed = false;
  /** Up to this cycle, each reading since it was last set would come out the same. */
  steadyUntil = Infinity;

  #sliceEnd = 0;
  #pollSteadyUntil = Infinity;
  #stopNs = 0;
  #baseCycle = 0;
  #baseNs = 0;
  /** Those that are set, the earliest last. */
  #alarms: Alarm[] = [];
  #clockListeners: (() => void)[] = [];

  get now(): number {
    return this.#sliceEnd - this.left;
  }

  get nowNs(): number {
    return this.nsAt(this.now);
  }

  get nextAlarmCycle(): number {
    const count = this.#alarms.length;
    return count === 0 ? Infinity : this.#alarms[count - 1].cycle;
  }

  nsAt(cycle: number): number {
    return this.#baseNs + (cycle - this.#baseCycle) * this.cycleNs;
  }

  /** The first cycle that starts at or after this time. */
  cycleAt(ns: number): number {
    const cycle = this.#baseCycle + Math.ceil((ns - this.#baseNs) / this.cycleNs);
    if (this.nsAt(cycle - 1) >= ns) return cycle - 1;
    return this.nsAt(cycle) < ns ? cycle + 1 : cycle;
  }

  stopAt(ns: number): void {
    this.#stopNs = ns;
    this.stopCycle = this.cycleAt(ns);
  }

  /** Starts a slice that ends at the stop, the next alarm or `limit`, whichever is first. */
  openSlice(limit: number): void {
    const now = this.now;
    const end = Math.min(limit, this.stopCycle, this.nextAlarmCycle, now + LONGEST_SLICE);
    this.#sliceEnd = end;
    this.left = (end - now) | 0;
  }

  /** Makes the instruction in progress the last of its slice. */
  endSlice(): void {
    this.#sliceEnd -= this.left;
    this.left = 0;
  }

  /** Lets cycles pass in which the CPU does nothing, and ends the slice. */
  pass(cycles: number): void {
    this.endSlice();
    this.#sliceEnd += cycles;
  }

  alarm(ring: (dueCycle: number) => void): Alarm {
    return new Alarm(this, ring);
  }

  move(alarm: Alarm, cycle: number): void {
    const alarms = this.#alarms;
    if (alarm.isSet) {
      for (let at = alarms.indexOf(alarm) + 1; at < alarms.length; at++) {
        alarms[at - 1] = alarms[at];
      }
      alarms.pop();
    }
    alarm.cycle = cycle;
    if (cycle === Infinity) return;
    let at = alarms.push(alarm) - 1;
    for (; at > 0 && alarms[at - 1].cycle <= cycle; at--) alarms[at] = alarms[at - 1];
    alarms[at] = alarm;
    if (cycle < this.#sliceEnd) {
      const { now } = this;
      this.#sliceEnd = Math.max(cycle, now);
      this.left = (this.#sliceEnd - now) | 0;
    }
  }

  ringDueAlarms(): void {
    while (this.nextAlarmCycle <= this.now) {
      const alarm = this.#alarms.pop()!;
      const { cycle } = alarm;
      alarm.cycle = Infinity;
      this.isDisturbed = true;
      alarm.ring(cycle);
    }
  }

  /** What has just been read may be different from this cycle on. */
  changesAt(cycle: number): void {
    if (cycle < this.steadyUntil) this.steadyUntil = cycle;
    if (cycle < this.#pollSteadyUntil) this.#pollSteadyUntil = cycle;
  }

  /** Starts a turn of a loop that does nothing but read. */
  beginPoll(): void {
    this.#pollSteadyUntil = this.#sliceEnd;
  }

  /**
   * Ends that turn, and passes those that would read the same. Each reads `readCycles` after it
   * begins. The slice's last is really run.
   */
  skipPolls(turnCycles: number, readCycles: number): void {
    const steadyCycles = this.#pollSteadyUntil - this.now - readCycles + turnCycles - 1;
    const spare = Math.min(steadyCycles, this.left - turnCycles) | 0;
    if (spare >= turnCycles) this.left -= spare - spare % turnCycles;
  }

  changesAtNs(ns: number): void {
    if (ns !== Infinity) this.changesAt(this.cycleAt(ns));
  }

  onClockChange(listener: () => void): void {
    this.#clockListeners.push(listener);
  }

  setClocks(systemHz: number, internalHz: number): void {
    if (systemHz === this.systemHz && internalHz === this.internalHz) return;
    const now = this.now;
    const waits = this.#alarms.filter(({ isRealTime }) => isRealTime)
      .map((alarm) => ({ alarm, ns: (alarm.cycle - now) * this.cycleNs }));
    this.#baseNs = this.nowNs;
    this.#baseCycle = now;
    this.cycleNs = 4e9 / systemHz;
    this.systemHz = systemHz;
    this.internalHz = internalHz;
    this.stopAt(this.#stopNs);
    for (const { alarm, ns } of waits) alarm.afterNs(ns);
    this.#announceClocks();
  }

  setClockStopped(isStopped: boolean): void {
    this.isClockStopped = isStopped;
    this.#announceClocks();
  }

  /** Forgets the peripherals, as the chip restarts. */
  clear(): void {
    this.#alarms = [];
    this.#clockListeners = [];
  }

  #announceClocks(): void {
    this.endSlice();
    this.isDisturbed = true;
    for (const listener of this.#clockListeners) listener();
  }
}
