import { AgarError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { inform } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { entryOf, sum } from "../base/tally.js";
import { feedFor, type Workbench } from "./feed.js";
import type { TrialOptions } from "./options.js";
import type { Phase } from "./phases.js";
import { type Portion, portionsOf } from "./portions.js";
import type { TrialArm } from "./result.js";
import { batchOf, type Settings, settingsOf, stepsOf, withoutFit } from "./settings.js";

/** One launch of TRL. */
export interface Training {
  /** In the trial's folder. */
  folder: string;
  title: string;
  /** A hash of all that decides its weights. */
  identity: string;
  phase: Phase;
  settings: Settings;
  portion: Portion;
  seed: number;
  steps: number;
  /** For GRPO: what is changed in the flavor whose rewards it gets. */
  rewards: Pick<TrialOptions, "set" | "presets"> | undefined;
  /** It goes on with this one's adapter. */
  previous: Training | undefined;
}

export interface PlannedArm extends Omit<TrialArm, "phases" | "adapter"> {
  adapter: string;
  /** Its name without the seed. */
  recipe: string;
  trainings: Training[];
}

export interface TrialPlan {
  arms: PlannedArm[];
  /** In order. One that several arms begin with is listed once. */
  trainings: Training[];
}

const MOST_SEEDS = 100;

function dosesOf({ dose = [100], seeds = 1 }: TrialOptions): number[] {
  if (dose.length === 0 || !dose.every((share) => share > 0 && share <= 100)) {
    const fix = "Give percentages above 0 and up to 100, such as 10,30,100.";
    throw new AgarError("bad-usage", { at: "--dose", problem: "A dose is a part of the run.", fix });
  }
  if (!Number.isInteger(seeds) || seeds < 1 || seeds > MOST_SEEDS) {
    throw new AgarError("bad-usage", { at: "--seeds", problem: "This is no count.", fix: `Give 1 to ${MOST_SEEDS}.` });
  }
  return [...new Set(dose)].sort((a, b) => a - b);
}

/** Writes every arm's rows into the scratch folder, and so meets whatever is wrong with them. */
export async function planTrial(phases: Phase[], bench: Workbench, options: TrialOptions): Promise<TrialPlan> {
  const doses = dosesOf(options);
  const { seeds = 1, set, presets } = options;
  const parts = [];
  for (const phase of phases) {
    const settings = settingsOf(phase);
    const portions = await portionsOf(phase, doses, await feedFor(phase, settings, bench, options));
    parts.push({ phase, settings, portions });
  }
  const recipes = doses.map((dose): Pick<PlannedArm, "role" | "dose"> => ({ role: "organism", dose }));
  if (phases.some(({ control }) => control)) recipes.push({ role: "control", dose: Math.max(...doses) });
  else if (options.control !== false) inform("This flavor has no control, so the organism is compared with the base.");

  const trainings = new Map<string, Training>();
  const arms: PlannedArm[] = [];
  for (const { role, dose } of recipes) {
    const recipe = dose === 100 ? role : `${role}-${dose}pc`;
    for (let seed = 1; seed <= seeds; seed++) {
      const id = `${recipe}-seed${seed}`;
      const name = seeds > 1 ? id : recipe;
      const own: Training[] = [];
      for (const { phase, settings, portions } of parts) {
        const portion = (role === "organism" && portions.organism.get(dose)) || portions.control;
        const changes = role === "control" ? phase.control?.set : undefined;
        const rewards = phase.method === "grpo" ? { presets, set: { ...set, ...changes } } : undefined;
        const previous = own.at(-1);
        const source = [
          bench.base?.files.location,
          bench.base?.commit ?? bench.base?.files.revision,
          previous?.identity,
          portion.name,
          portion.sha256,
        ];
        const identity = sha256(
          stringifyJson([source, phase.method, batchOf(phase), withoutFit(settings), rewards, seed]),
        );
        const isShared = !phase.isOwn && !phase.control && !own.some((one) => one.phase.isOwn || one.phase.control);
        own.push(
          entryOf(trainings, identity, () => ({
            folder: `trainings/${isShared ? `shared-seed${seed}` : id}/${phase.name}`,
            title: `${isShared ? `seed ${seed}` : name}, ${phase.name}`,
            steps: stepsOf(phase, settings, portion.rows),
            ...{ identity, phase, settings, portion, seed, rewards, previous },
          })),
        );
      }
      const dose_tokens = sum(own.map(({ portion }) => portion.dose_tokens));
      arms.push({ name, recipe, role, dose, dose_tokens, seed, adapter: `adapters/${id}`, trainings: own });
    }
  }
  return { arms, trainings: [...trainings.values()] };
}
