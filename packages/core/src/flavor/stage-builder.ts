import { suggest } from "../base/errors.js";
import type { KeyPath } from "../base/validate.js";
import type { StageBuilder } from "../kinds/kind.js";
import { textFormat } from "../prompt/reply-format.js";
import type { VariableRead } from "../prompt/template.js";
import { invalidFlavor } from "./invalid-flavor.js";
import { assertSelection, listAt } from "./mix.js";
import { inModule } from "./module.js";
import { BASE_ROLE } from "./overrides.js";
import type { FlavorParts } from "./parts.js";
import { compileRequest } from "./request.js";
import type { Stage } from "./route.js";
import { compileTree } from "./tree.js";

/** What a stage has asked its builder for. The engine learns from this what the stage reads and whom it calls. */
export type Uses = Pick<Stage, "requests" | "templates" | "graders" | "variesBy">;

export function stageBuilder(
  parts: FlavorParts,
  index: number,
  uses: Uses,
  readers: () => VariableRead[],
): StageBuilder {
  const { config, vars, mix, module, files, locate } = parts;
  const full = (path: KeyPath): KeyPath => ["stages", index, ...path];
  const at = (path: KeyPath): string => locate(full(path));
  const build: StageBuilder = {
    readers,
    invalid: (path, problem, fix) => invalidFlavor(at(path), problem, fix),
    list: (given, path) => listAt(given, vars, at(path)),
    constant: (value, path) => compileTree(value, full(path), locate).render({ scope: vars }),
    files: (refs, path) =>
      [build.constant([refs].flat(), path)].flat().map((ref) => files.resolve(String(ref), at(path))),

    request(call, path, { format = textFormat, sees = [], continues } = {}) {
      const plan = compileRequest(parts, call, full(path), format, continues);
      uses.requests.push(plan);
      uses.variesBy.push(...plan.variesBy);
      for (const template of plan.templates) uses.templates.set(template, sees);
      return plan;
    },

    retries({ model, attempts, retry }, path) {
      if (model === BASE_ROLE && retry === "feedback") {
        const problem = "After feedback, a reply is no longer the base model's own.";
        throw build.invalid([...path, "retry"], problem, "Use resample.");
      }
      return { attempts, feedback: model !== BASE_ROLE && retry !== "resample" };
    },

    template(value, path) {
      const tree = compileTree(value, full(path), locate);
      for (const template of tree.templates) {
        uses.templates.set(template, []);
        // Its value may decide which calls are made, so each is rehearsed.
        uses.variesBy.push(...template.reads);
      }
      return (scope) => tree.render({ scope, labels: scope });
    },

    grader(id, path) {
      const ids = [...config.rules, ...config.graders].map((rule) => rule.id);
      if (!ids.includes(id)) throw build.invalid(path, `There is no rule or grader "${id}".`, suggest(id, ids));
      uses.graders.push(id);
      return id;
    },

    bucket(bucket, path) {
      assertSelection(parts, { when: { bucket } }, full(path));
      return bucket;
    },

    variable(name, path) {
      if (name !== "models" && !(name in vars) && !mix.declared.has(name)) return name;
      throw build.invalid(path, `The name "${name}" is already a variable.`, "Choose another.");
    },

    compute(name, path) {
      const work = module.compute?.[name];
      const stage = at([]);
      if (work) return (scope, random) => inModule(stage, () => work(scope, random));
      const fix = suggest(name, Object.keys(module.compute ?? {}));
      throw build.invalid(path, `The module has no compute function "${name}".`, fix);
    },
  };
  return build;
}
