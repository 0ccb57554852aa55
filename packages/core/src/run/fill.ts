import { Stop } from "../base/errors.js";
import { pick, seededRandom } from "../base/random.js";
import type { Flavor } from "../flavor/flavor.js";
import { countPlan, type Slot, valuesIn } from "../plan/plan.js";
import { slotsOf } from "../plan/slots.js";
import { tryCandidate } from "../stage/candidate.js";
import type { StageContext } from "../stage/context.js";
import { DrySource } from "../stage/fan-out-queue.js";
import type { Sources } from "../stage/sources.js";
import type { Admission } from "./admission.js";
import type { Patience } from "./patience.js";

/** A row made elsewhere may lack some axes, and its replacement needs them all. */
function completed({ mix, config }: Flavor, slot: Slot): Slot {
  const missing = mix.axes.filter(({ name }) => !(name in slot.values));
  if (missing.length === 0) return slot;
  const random = seededRandom(config.seed, slot.index);
  const chosen = missing.map((axis) => [axis.name, pick(valuesIn(axis, slot.values.bucket), random)]);
  return { index: slot.index, values: { ...slot.values, ...Object.fromEntries(chosen) } };
}

/** Run, resume, top-up and fix are all this: fill the plan's empty slots, a bounded number at a time. */
export async function fillSlots(
  context: StageContext,
  sources: Sources,
  patience: Patience,
  admission: Admission,
): Promise<void> {
  const { flavor, state, calls } = context;
  let filled = 0;
  let setAside = 0;
  let failure: unknown;

  async function fill(slot: Slot): Promise<void> {
    for (; !calls.stopped; await admission.again()) {
      const end = patience.begin(slot);
      if (!end) return void setAside++;
      try {
        // A replacement keeps its slot's axes, so a harsh rule cannot tilt the mix.
        const blame = await tryCandidate(context, sources, slot);
        // An input row's one rejection is its result, and no sign that the rest will fail.
        const isFinal = state.passedOver.has(slot.index);
        end(blame && isFinal ? { ...blame, free: true } : blame);
        if (!blame || isFinal) return void filled++;
      } catch (error) {
        if (!(error instanceof DrySource)) throw error;
        end({ stage: error.stage, finding: error.finding, dry: true });
      }
    }
  }

  function halt(error: unknown): void {
    if (!(error instanceof Stop)) failure ??= error;
    calls.stop(error instanceof Stop ? error : new Stop("interrupted", { problem: "Another record failed." }));
  }

  async function work(slots: Iterator<Slot>): Promise<void> {
    try {
      for (let next = slots.next(); !next.done && !calls.stopped; next = slots.next()) {
        if (!state.isOpen(next.value.index)) continue;
        const slot = completed(flavor, next.value);
        await admission.enter();
        await fill(slot).catch(halt);
        admission.leave();
      }
    } catch (error) {
      halt(error);
    }
  }

  const workers = Math.min(calls.window, countPlan(state.segments).total);
  do {
    [filled, setAside] = [0, 0];
    const slots = slotsOf(state.segments, state.run.seed, state.firstOpen());
    await Promise.all(Array.from({ length: workers }, () => work(slots)));
  } while (filled > 0 && setAside > 0 && !calls.stopped);
  if (failure) throw failure;
}
