import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import type { Consent } from "./consent.js";
import { inModule, KIT, moduleCodeOf } from "./module.js";
import type { FlavorModule } from "./parts.js";

export async function loadModule(path: string, consent: Consent): Promise<{ module: FlavorModule; code: string }> {
  const code = await moduleCodeOf(path);
  await consent.allowCode(path, code);
  const kit = await import("../kit.js");
  const require = createRequire(path);
  const module = { exports: {} };
  inModule(path, () =>
    compileFunction(code, ["module", "exports", "require"], { filename: path })(
      module,
      module.exports,
      (name: string) => (name === KIT ? kit : require(name)),
    ),
  );
  return { module: module.exports, code };
}
