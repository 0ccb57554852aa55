import { dirname, resolve } from "node:path";
import { readYaml, validate } from "../base/yaml-file.js";
import { Consent, type FromRun } from "./consent.js";
import { FlavorFiles, readData } from "./files.js";
import type { Flavor } from "./flavor.js";
import { NO_JUDGES } from "./judge.js";
import { compileLayouts } from "./layout.js";
import { loadModule } from "./load-module.js";
import { compileMix, invalidFlavor } from "./mix.js";
import { inModule } from "./module.js";
import { applyOverrides, type Overrides, textsIn } from "./overrides.js";
import type { FlavorParts } from "./parts.js";
import { rehearse } from "./rehearsal.js";
import { compileFlavorRules } from "./rules.js";
import { type FlavorConfig, flavorCheck } from "./schema.js";
import { findFlavor } from "./shipped.js";
import { compileStages } from "./stages.js";

/** What an edited flavor takes over from the version that it replaces in a run. */
export interface Inherited {
  config: FlavorConfig;
  folder: string;
}

/** Reads a shipped name, a folder or a YAML file, and fails on all that can be known to be wrong without a model. */
export async function loadFlavor(
  source: string,
  overrides: Overrides = {},
  fromRun?: FromRun & { inherited?: Inherited },
): Promise<Flavor> {
  const inherited = fromRun?.inherited;
  const file = findFlavor(source);
  const overridden = applyOverrides(readYaml(file), overrides, inherited?.config);
  const { locate, typed, ownModels } = overridden;
  const config = validate(flavorCheck, overridden, "invalid-flavor");
  // Files that earlier flags named come from the run's own copies.
  const named = textsIn([config.bans, config.flags.against, config.flags.settings.map(({ value }) => value)]);
  const inheritedFiles = Object.entries(inherited?.config.frozen_files ?? {})
    .filter(([ref]) => named.includes(ref))
    .map(([ref, path]) => [ref, resolve(inherited?.folder ?? "", path)]);
  const frozen = { ...Object.fromEntries(inheritedFiles), ...config.frozen_files };
  const consent = new Consent(file, overrides, fromRun);
  const files = new FlavorFiles(resolve(dirname(file)), frozen, typed, consent);

  let vars = config.vars;
  for (const [name, ref] of Object.entries(config.data)) {
    const at = locate(["data", name]);
    if (name in vars) throw invalidFlavor(at, `"${name}" is under both vars and data.`, "Rename one of them.");
    vars = { ...vars, [name]: readData(files.resolve(ref, at)) };
  }
  for (const [name, ref] of Object.entries(config.evals)) files.resolve(ref, locate(["evals", name]));

  const modulePath = config.module && files.resolve(config.module, locate(["module"]));
  const { module = {}, code: moduleCode } = modulePath ? await loadModule(modulePath, consent) : {};
  if (overrides.trust || fromRun?.generates) consent.remember(config, moduleCode);
  vars = { ...vars, ...inModule(file, () => module.variables?.(vars)) };

  const parts: FlavorParts = { config, locate, files, module, vars, shared: {}, mix: compileMix(config, vars, locate) };
  const own = { models: ownModels, rules: [...(overrides.rules ?? [])] };
  const layouts = compileLayouts(parts);
  const compiled = { ...parts, layouts, stages: compileStages(parts, layouts) };
  const flavor: Flavor = { ...compiled, rehearsals: await rehearse(compiled), moduleCode, consent, own };
  await compileFlavorRules(flavor, NO_JUDGES);
  return flavor;
}
