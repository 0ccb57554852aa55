/** One call's leave to go. */
export interface Turn {
  at: number;
  serial: number;
  /** Calls already in flight when it left. */
  inFlight: number;
}

const MAX_CALLS_PER_PROBE = 40;
const PROBES_TO_DISPROVE = 3;

/**
 * Tests the idea that a service limits the calls in flight, not their rate: refusals keep coming at one level. A refusal
 * below that level disproves it, and so do probes above it that succeed.
 */
export class CrowdLimit {
  private level: number | undefined;
  private seen: number[] = [];
  private hadReply = false;
  private sightingsNeeded = 3;
  private probe = { at: 0, inCalls: 0, everyCalls: 0, passed: 0 };

  /** Undefined unless the idea holds. */
  get maxInFlight(): number | undefined {
    return this.level === undefined ? undefined : this.level + (this.probe.inCalls <= 0 ? 1 : 0);
  }

  /** The level is blurred by `slack`, the calls that leave while a refusal is on its way. */
  sight({ inFlight }: Turn, slack: number): void {
    // Under such a limit only a reply makes room, and these calls got in without one.
    if (!this.hadReply) this.seen = [];
    this.hadReply = false;
    this.seen = [...this.seen, inFlight].slice(-this.sightingsNeeded);
    const lowest = Math.min(...this.seen);
    const isSteady = Math.max(...this.seen) - lowest <= Math.min(slack, 0.1 * lowest);
    if (this.seen.length < this.sightingsNeeded || lowest === 0 || !isSteady) return;
    this.level = lowest;
    this.probe = { at: 0, inCalls: 3, everyCalls: 3, passed: 0 };
  }

  sent(turn: Turn): void {
    this.probe.inCalls--;
    if (this.isProbe(turn)) Object.assign(this.probe, { at: turn.at, inCalls: this.probe.everyCalls });
  }

  replied({ inFlight }: Turn): void {
    this.hadReply = true;
    // Slow replies keep the level steady under a limit on the rate too, but there calls also get in at that level.
    this.seen = this.seen.filter((level) => level > inFlight);
  }

  accepted(turn: Turn): void {
    if (this.probe.at > 0 && this.isProbe(turn) && ++this.probe.passed >= PROBES_TO_DISPROVE) this.disprove();
  }

  /** Whether the level accounts for this refusal. */
  explains(turn: Turn, now: number): boolean {
    if (this.level === undefined) return false;
    // A probe can overtake a call that left with it.
    if (!this.isProbe(turn) && Math.abs(turn.at - this.probe.at) >= now - turn.at) {
      this.disprove();
      return false;
    }
    this.probe.passed = 0;
    this.probe.everyCalls = Math.min(MAX_CALLS_PER_PROBE, 2 * this.probe.everyCalls);
    return true;
  }

  disprove(): void {
    if (this.level !== undefined) this.sightingsNeeded++;
    this.level = undefined;
    this.seen = [];
  }

  isProbe({ inFlight }: Pick<Turn, "inFlight">): boolean {
    return this.level !== undefined && inFlight >= this.level;
  }
}
