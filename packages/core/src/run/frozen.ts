import { lstatSync } from "node:fs";
import { join } from "node:path";
import { AgarError } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import type { FlavorRef } from "../flavor/definition.js";
import type { Flavor } from "../flavor/flavor.js";
import { freezeFlavor, hashFolder } from "../flavor/freeze.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import type { Overrides } from "../flavor/overrides.js";
import { modelNames, savedConfig } from "../flavor/schema.js";
import type { FlavorEvent } from "../store/events.js";
import type { Manifest } from "../store/manifest.js";
import { flavorFolder } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import type { ResumeOptions } from "./options.js";
import { status } from "./status.js";

type InForce = Pick<FlavorEvent, "folder" | "inputs"> & Pick<Manifest, "config" | "once">;

export function inForceIn(state: RunState): InForce {
  return { ...state.flavor, once: state.shared() };
}

/** Copies a flavor into the run as its next version. */
export async function freezeVersion(flavor: Flavor, run: string, version: number): Promise<FlavorEvent> {
  // A folder of that name may be the user's own copy, and the very one that is being frozen.
  let number = version;
  while (lstatSync(join(run, flavorFolder(number)), { throwIfNoEntry: false })) number++;
  const folder = flavorFolder(number);
  const frozen = await freezeFlavor(flavor, join(run, folder));
  flavor.consent.remember(flavor.config, flavor.moduleCode);
  const models = modelNames(flavor.config);
  return { type: "flavor", version, folder, ...frozen, stages: flavor.stages.map(({ name }) => name), models };
}

async function assertUnchanged(run: string, { folder, inputs }: InForce): Promise<void> {
  const found = await hashFolder(join(run, folder)).catch((): Pick<InForce, "inputs"> => ({ inputs: {} }));
  const changed = Object.keys(inputs).find((path) => found.inputs[path] !== inputs[path]);
  if (changed === undefined) return;
  throw new AgarError("frozen-flavor-changed", {
    at: join(run, folder, changed),
    problem: "This file has been changed or removed since the run froze it.",
    fix:
      changed in found.inputs
        ? `Put it back. To go on with the edit instead, add --flavor ${shellWord(join(run, folder))}`
        : "Put it back, or name the flavor's own folder with --flavor.",
  });
}

/** The flavor in force in a run, or the edited one that is to replace it, with the caller's changes. */
export async function flavorInForce(
  run: string,
  inForce: InForce,
  options: Overrides & { flavor?: FlavorRef },
  generates = false,
): Promise<Flavor> {
  const folder = join(run, inForce.folder);
  if (!options.flavor) await assertUnchanged(run, inForce);
  const inherited = options.flavor ? { folder, config: savedConfig(inForce) } : undefined;
  const flavor = await loadFlavor(options.flavor || folder, options, {
    run,
    named: Boolean(inherited),
    generates,
    inherited,
  });
  for (const { name, once } of flavor.stages) {
    if (once && Object.hasOwn(inForce.once ?? {}, name)) flavor.shared[name] = inForce.once?.[name];
  }
  return flavor;
}

/** For jobs that only read a run. */
export async function loadRunFlavor(run: string, options: Overrides & { flavor?: FlavorRef } = {}): Promise<Flavor> {
  const { flavor, inputs, config, once } = (await status(run)).manifest;
  return flavorInForce(run, { folder: flavor.folder, inputs, config, once }, options);
}

export function changesFlavor(options: ResumeOptions): boolean {
  const { flavor, presets, set, model, models, pools, bans, against, rules } = options;
  return [flavor, presets, set, model, models, pools, bans, against, rules].some(
    (given) => given && (typeof given === "string" || given === model || Object.keys(given).length > 0),
  );
}
