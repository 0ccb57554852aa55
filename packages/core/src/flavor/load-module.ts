import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { asPlain } from "../base/plain.js";
import type { Consent } from "./consent.js";
import { inModule, KIT, moduleCodeOf } from "./module.js";
import type { FlavorModule } from "./parts.js";

/** A module's file and the place that names it, or a program's own object. */
export type ModulePart = { path: string; at: string } | { object: FlavorModule };

type Body = (module: { exports: object }, exports: object, require: (name: string) => unknown) => void;

/** Under this export, a frozen module lists the bodies of the modules that it was made of. */
const PARTS = "__parts";

function plainModule(module: FlavorModule): FlavorModule {
  return { ...asPlain(module), checks: asPlain(module.checks ?? {}), compute: asPlain(module.compute ?? {}) };
}

/** A later module adds to an earlier one, and takes the place of what has the same name. */
function combine(base: FlavorModule, own: FlavorModule): FlavorModule {
  const combined: Record<string, unknown> = { ...base, ...own };
  for (const key of ["checks", "compute", "kinds"] as const) {
    if (key in combined) combined[key] = { ...base[key], ...own[key] };
  }
  const variables: FlavorModule["variables"] = (vars) => {
    const earlier = base.variables?.(vars);
    return { ...earlier, ...own.variables?.({ ...vars, ...earlier }) };
  };
  return { ...combined, variables };
}

async function evaluate(path: string, code: string): Promise<FlavorModule> {
  const kit = await import("../kit.js");
  const require = createRequire(path);
  function run(body: Body): FlavorModule {
    const module: { exports: FlavorModule & { [PARTS]?: Body[] } } = { exports: {} };
    body(module, module.exports, (name) => (name === KIT ? kit : require(name)));
    return module.exports[PARTS]?.map(run).map(plainModule).reduce(combine) ?? module.exports;
  }
  return inModule(path, () => run(compileFunction(code, ["module", "exports", "require"], { filename: path }) as Body));
}

/** `code` is that of the files, as the one module that a run freezes. */
export async function loadModules(
  parts: readonly ModulePart[],
  consent: Consent,
): Promise<{ module: FlavorModule; code: string | undefined }> {
  const modules: FlavorModule[] = [];
  const codes: string[] = [];
  for (const part of parts) {
    if ("object" in part) {
      modules.push(part.object);
      continue;
    }
    if (existsSync(part.path)) consent.allowFile(part.path, part.at);
    const code = await moduleCodeOf(part.path);
    if (codes.includes(code)) continue;
    await consent.allowCode(part.path, code);
    modules.push(await evaluate(part.path, code));
    codes.push(code);
  }
  const bodies = codes.map((code) => `function (module, exports, require) {\n${code}\n}`);
  return {
    module: modules.length > 0 ? modules.map(plainModule).reduce(combine) : {},
    code: codes.length > 1 ? `exports.${PARTS} = [${bodies.join(", ")}];\n` : codes[0],
  };
}
