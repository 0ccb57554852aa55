import { seededRandom } from "../base/random.js";
import type { Turn } from "./crowd-limit.js";
import type { Pace } from "./pace.js";

/** How long a call should wait, or zero to let it in. */
type Limit = (now: number, serving: number) => number;

export function bucket(perSecond: number, seconds: number): Limit {
  let [level, filledAt] = [perSecond * seconds, 0];
  return (now) => {
    level = Math.min(perSecond * seconds, level + ((now - filledAt) * perSecond) / 1000);
    filledAt = now;
    if (level < 1) return ((1 - level) * 1000) / perSecond;
    level--;
    return 0;
  };
}

export function fixedWindow(perSecond: number, seconds: number): Limit {
  let [endsAt, count] = [0, 0];
  return (now) => {
    if (now >= endsAt) [endsAt, count] = [(Math.floor(now / 1000 / seconds) + 1) * 1000 * seconds, 0];
    return count++ < perSecond * seconds ? 0 : endsAt - now;
  };
}

export function slidingWindow(perSecond: number, seconds: number): Limit {
  const times: number[] = [];
  return (now) => {
    const waitMs = (times.at(-perSecond * seconds) ?? Number.NEGATIVE_INFINITY) + 1000 * seconds - now;
    if (waitMs <= 0) times.push(now);
    return Math.max(0, waitMs);
  };
}

export interface Load {
  calls: number;
  latencyMs: number;
  /** How far a reply's time strays from `latencyMs`, as a share of it. */
  spread?: number;
  /** Whether a refusal says when to try again. */
  hints: boolean;
  seed?: string;
}

interface Use {
  perSecond: number;
  meanInFlight: number;
  refusedShare: number;
}

/** Drives the pace on a clock of its own, with a round trip of 3 ms. */
export function drive(pace: Pace, limit: Limit, { calls, latencyMs, spread = 1, hints, seed = "pace" }: Load): Use {
  const random = seededRandom(seed);
  const agenda: { at: number; act(): void }[] = [];
  const state = { now: 0, left: calls, inFlight: 0, serving: 0, refused: 0, busyMs: 0, lastLetInAt: 0, alarm: 0 };
  const after = (ms: number, act: () => void): void => {
    const at = state.now + ms;
    agenda.splice(agenda.findLastIndex((item) => item.at <= at) + 1, 0, { at, act });
  };
  const back = (ms: number, tell: () => void): void =>
    after(ms + 1.5, () => {
      state.inFlight--;
      tell();
      pump();
    });

  function arrive(turn: Turn): void {
    const waitMs = limit(state.now, state.serving);
    if (waitMs > 0) {
      const retryAfterMs = hints ? 1000 * Math.ceil(waitMs / 1000) : undefined;
      back(0, () => {
        state.refused++;
        state.left++;
        pace.refused(turn, state.now, state.inFlight, { retryAfterMs });
      });
      return;
    }
    const servingMs = latencyMs * (1 + spread * (2 * random() - 1));
    state.serving++;
    state.busyMs += servingMs + 3;
    state.lastLetInAt = state.now;
    after(servingMs, () => state.serving--);
    back(servingMs, () => pace.accepted(turn, state.now));
  }

  function pump(): unknown {
    const alarm = ++state.alarm;
    for (; state.left > 0; state.left--) {
      const waitMs = pace.waitMs(state.now, state.inFlight);
      if (waitMs > 0) return Number.isFinite(waitMs) && after(Math.ceil(waitMs), () => alarm === state.alarm && pump());
      const turn = pace.send(state.now, state.inFlight++);
      after(1 + random(), () => arrive(turn));
    }
  }

  pump();
  for (let next = agenda.shift(); next; next = agenda.shift()) {
    state.now = next.at;
    next.act();
  }
  return {
    perSecond: (1000 * calls) / state.lastLetInAt,
    meanInFlight: state.busyMs / state.lastLetInAt,
    refusedShare: state.refused / (calls + state.refused),
  };
}
