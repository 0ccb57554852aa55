import { resolve } from "node:path";
import { AgarError } from "../base/errors.js";
import { asPlain } from "../base/plain.js";
import { validate } from "../base/validate.js";
import { Consent, type FromRun } from "./consent.js";
import type { FlavorRef } from "./definition.js";
import { plannedRows } from "./dose.js";
import { FlavorFiles, readData } from "./files.js";
import type { Flavor } from "./flavor.js";
import { invalidFlavor } from "./invalid-flavor.js";
import { NO_JUDGES } from "./judge.js";
import { readFlavor } from "./layers.js";
import { compileLayouts } from "./layout.js";
import { loadModules } from "./load-module.js";
import { compileMix } from "./mix.js";
import { inModule } from "./module.js";
import { applyOverrides, type Overrides, textsIn } from "./overrides.js";
import type { FlavorParts } from "./parts.js";
import { rehearse } from "./rehearsal.js";
import { compileFlavorRules } from "./rules.js";
import { type FlavorConfig, flavorCheck } from "./schema.js";
import { compileStages } from "./stages.js";

/** What an edited flavor takes over from the version that it replaces in a run. */
interface Inherited {
  config: FlavorConfig;
  folder: string;
}

/** Reads a flavor, and fails on all that can be known to be wrong without a model. */
export async function loadFlavor(
  source: FlavorRef,
  overrides: Overrides = {},
  fromRun?: FromRun & { inherited?: Inherited },
): Promise<Flavor> {
  const inherited = fromRun?.inherited;
  const consent = new Consent(overrides, fromRun);
  const merged = readFlavor(source, consent);
  const given = overrides.rules ?? [];
  const rules = [...merged.rules.filter(({ id }) => !given.some((rule) => rule.id === id)), ...given].map(asPlain);
  const overridden = applyOverrides(merged, { ...overrides, rules }, inherited?.config);
  const { locate, typed, ownModels } = overridden;
  const config = validate(flavorCheck, overridden, "invalid-flavor");
  const late = (["extends", "remove"] as const).find((key) => config[key] !== undefined);
  if (late) throw invalidFlavor(locate([late]), `\`${late}\` is read before any setting.`, "Write it in the flavor.");
  // Files that earlier flags named come from the run's own copies.
  const named = textsIn([config.bans, config.flags.against, config.flags.settings.map(({ value }) => value)]);
  const inheritedFiles = Object.entries(inherited?.config.frozen_files ?? {})
    .filter(([ref]) => named.includes(ref))
    .map(([ref, path]) => [ref, resolve(inherited?.folder ?? "", path)]);
  const frozen = { ...Object.fromEntries(inheritedFiles), ...config.frozen_files };
  const files = new FlavorFiles(merged.homes, frozen, typed, consent);

  let vars = config.vars;
  for (const [name, ref] of Object.entries(config.data)) {
    const at = locate(["data", name]);
    if (name in vars) throw invalidFlavor(at, `"${name}" is under both vars and data.`, "Rename one of them.");
    vars = { ...vars, [name]: readData(files.resolve(ref, at)) };
  }
  for (const [name, ref] of Object.entries(config.evals)) files.resolve(ref, locate(["evals", name]));

  const at = locate(["module"]);
  const modules = [...merged.modules, ...(config.module ? [{ path: files.resolve(config.module, at), at }] : [])];
  if (modules.some((part) => "object" in part)) config.library_module = true;
  else if (config.library_module) {
    throw new AgarError("missing-module", {
      at: locate(["library_module"]),
      problem: "This run's flavor was defined in code, with functions, which a run folder cannot hold.",
      fix: "Pass it again from your program, as in resume(folder, { flavor }).",
    });
  }
  const { module, code: moduleCode } = await loadModules(modules, consent);
  if (overrides.trust || fromRun?.generates) consent.remember(config, moduleCode);
  vars = { ...vars, ...inModule(merged.files[0] ?? at, () => module.variables?.(vars)) };

  const parts: FlavorParts = { config, locate, files, module, vars, shared: {}, mix: compileMix(config, vars, locate) };
  const own = { models: [...ownModels, ...merged.models], rules };
  plannedRows(parts);
  const layouts = compileLayouts(parts);
  const compiled = { ...parts, layouts, stages: compileStages(parts, layouts) };
  const flavor: Flavor = {
    ...compiled,
    rehearsals: await rehearse(compiled),
    moduleCode,
    consent,
    own,
    yamlFiles: merged.files,
  };
  await compileFlavorRules(flavor, NO_JUDGES);
  return flavor;
}
