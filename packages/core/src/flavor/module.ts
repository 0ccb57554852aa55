import { dirname } from "node:path";
import { AgarError, messageOf, Stop } from "../base/errors.js";
import { readText } from "../base/yaml-file.js";

export const FROZEN_MODULE = "module.frozen.cjs";
export const KIT = "agar/kit";

async function bundle(path: string): Promise<string> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [path],
    absWorkingDir: dirname(path),
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    charset: "utf8",
    external: [KIT],
    // A tsconfig further up might map the kit to its source.
    tsconfigRaw: {},
    logLevel: "silent",
  });
  return outputFiles[0]?.text ?? "";
}

export function moduleFailure(at: string, cause: unknown): Error {
  if (cause instanceof AgarError || cause instanceof Stop) return cause;
  return new AgarError("module-failed", { at, problem: messageOf(cause) }, { cause });
}

/** Runs a flavor's own code, and blames the module for what it throws. */
export function inModule<T>(at: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw moduleFailure(at, cause);
  }
}

/** The module is made one file and handed the kit, so that it runs from any folder, with or without node_modules. */
export async function moduleCodeOf(path: string): Promise<string> {
  if (path.endsWith(FROZEN_MODULE)) return readText(path);
  return bundle(path).catch((cause) => {
    const fix = `Correct the module. It may import "${KIT}", its own files and installed packages.`;
    throw new AgarError("module-failed", { at: path, problem: messageOf(cause), fix }, { cause });
  });
}
