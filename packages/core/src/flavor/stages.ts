import { suggest } from "../base/errors.js";
import type { KeyPath } from "../base/validate.js";
import { kindOf } from "../kinds/all.js";
import type { StageBuilder, StagePlan } from "../kinds/kind.js";
import type { VariableRead } from "../prompt/template.js";
import { invalidFlavor } from "./invalid-flavor.js";
import type { Layout } from "./layout.js";
import { assertSelection, selectedBy } from "./mix.js";
import { inModule, moduleFailure } from "./module.js";
import type { FlavorParts } from "./parts.js";
import { isStocked, type Stage, shapedBy } from "./route.js";
import type { StageConfig } from "./schema.js";
import { stageBuilder, type Uses } from "./stage-builder.js";

function planOf({ module, locate }: FlavorParts, config: StageConfig, index: number, build: StageBuilder): StagePlan {
  const at = (path: KeyPath): string => locate(["stages", index, ...path]);
  if (!("kind" in config)) return kindOf(config).compile(config, build, at);
  const { kind: name, ...keys } = config;
  const kind = module.kinds?.[name];
  if (!kind) {
    const fix = module.kinds ? suggest(name, Object.keys(module.kinds)) : "Export it from the module, under `kinds`.";
    throw build.invalid(["kind"], `The module has no kind of stage "${name}".`, fix);
  }
  const plan = inModule(at([]), () => kind.compile(keys, build, at));
  if (plan.source) return plan;
  return {
    ...plan,
    run: (step) =>
      Promise.resolve()
        .then(() => plan.run(step))
        .catch((cause) => Promise.reject(moduleFailure(at([]), cause))),
  };
}

/** Fails on a variable that nothing before the template gives, even in a branch that no row takes. */
function assertReads({ vars, mix, locate }: FlavorParts, stages: readonly Stage[], layouts: readonly Layout[]): void {
  const perRow = [...mix.declared.keys(), ...stages.flatMap(({ once, gives }) => (once ? [] : gives))];
  const known = [...Object.keys(vars), ...mix.declared.keys(), "models"];
  for (const { name, index, once, templates, variesBy, gives } of stages) {
    const reads = once ? [...templates.keys()].flatMap((template) => template.variables()) : [];
    const chosenBy = once ? variesBy.map((axis) => ({ path: [axis], at: locate(["stages", index]) })) : [];
    const own = [...reads, ...chosenBy].find(({ path }) => perRow.includes(path[0] ?? ""));
    if (own) {
      throw invalidFlavor(
        own.at,
        `Stage ${name} is made once for the whole run, and "${own.path[0]}" differs from row to row.`,
        "Read only `vars`, `data` and earlier `once` stages here, or take `once` off.",
      );
    }
    for (const [template, sees] of templates) template.assertReadsOnly([...known, ...sees]);
    known.push(...gives);
  }
  for (const { templates } of layouts) for (const template of templates) template.assertReadsOnly([...known, "run_id"]);
}

/** With `count: all`, each slot is the input row of its own number. */
function assertOneInput({ locate }: FlavorParts, stages: readonly Stage[]): void {
  const [input, second] = stages.filter(isStocked);
  const refuse = (path: KeyPath, problem: string, fix: string): never => {
    throw invalidFlavor(locate(path), `\`count: all\` writes one row for each input row, ${problem}`, fix);
  };
  if (!input) refuse(["count"], "and no stage reads any.", "Add a stage with `rows`, or give a number.");
  else if (second) refuse(["stages", second.index], "and two stages read some.", "List all the files in one.");
  else if (selectedBy(input).length > 0 || input.requests.length > 0) {
    refuse(["stages", input.index], "so this stage cannot pick among them.", "Give a number, or keep only its files.");
  }
  const child = stages.find((stage) => input?.gives.some((name) => shapedBy(stage).includes(name)));
  if (child) refuse(["stages", child.index], "and this stage writes several.", "Give a number as the count.");
}

export function compileStages(parts: FlavorParts, layouts: readonly Layout[]): Stage[] {
  const stages = parts.config.stages.map((config, index): Stage => {
    const { name, when, unless, once = false } = config;
    const uses: Uses = { requests: [], templates: new Map(), graders: [], variesBy: selectedBy(config) };
    const readers = (): VariableRead[] =>
      [...stages.flatMap(({ templates }) => [...templates.keys()]), ...layouts.flatMap(({ templates }) => templates)]
        .flatMap((template) => template.variables())
        .filter(({ path }) => path[0] === name);
    const build = stageBuilder(parts, index, uses, readers);
    build.variable(name, ["name"]);
    assertSelection(parts, config, ["stages", index]);
    const plan = planOf(parts, config, index, build);
    if (once && plan.source?.stock) {
      throw build.invalid(["once"], "Files are the same for every row already.", "Load them under `data`.");
    }
    const extras = once ? [] : plan.source ? ["id", "invented"] : (plan.extras ?? []);
    const gives = [name, ...extras.map((extra) => `${name}_${extra}`)];
    return { ...plan, ...uses, name, index, when, unless, once, gives };
  });
  assertReads(parts, stages, layouts);
  if (parts.config.count === "all") assertOneInput(parts, stages);
  return stages;
}
