import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import onnxLock from "./locks/onnxruntime-node.json" with { type: "json" };
import transformersLock from "./locks/transformers.json" with { type: "json" };

export type OnnxRuntime = typeof import("onnxruntime-node");
export type Transformers = typeof import("@huggingface/transformers");

/** An npm package that is too large to install with Agar. Its lockfile pins it, and all that it needs, by hash. */
export interface Runtime<Module = unknown> {
  name: string;
  version: string;
  downloadMegabytes: number;
  lock: { packages: { "": object } };
  /** Loads the copy in this `node_modules` folder. */
  load(modules: string): Module;
}

function requireFrom(modules: string): NodeJS.Require {
  // ONNX Runtime reads this as it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  return createRequire(modules);
}

export const ONNX_RUNTIME: Runtime<OnnxRuntime> = {
  name: "onnxruntime-node",
  version: onnxLock.packages[""].dependencies["onnxruntime-node"],
  downloadMegabytes: 115,
  lock: onnxLock,
  load: (modules) => requireFrom(modules)("onnxruntime-node"),
};

export const TRANSFORMERS: Runtime<Transformers> = {
  name: "@huggingface/transformers",
  version: transformersLock.packages[""].dependencies["@huggingface/transformers"],
  downloadMegabytes: 160,
  lock: transformersLock,
  load(modules) {
    const transformers: Transformers = requireFrom(modules)("@huggingface/transformers");
    transformers.env.logLevel = transformers.LogLevel.NONE;
    return transformers;
  },
};

/** The `node_modules` folder, among those that code in `folder` imports from, that has this very version. */
export function findInstalled({ name, version }: Runtime, folder: string): string | undefined {
  return createRequire(join(folder, "package.json"))
    .resolve.paths(name)
    ?.find((modules) => {
      const manifest = join(modules, name, "package.json");
      return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
    });
}

/**
 * With no scripts, since ONNX Runtime's only fetches CUDA libraries from NuGet. The other flags overrule what an
 * `npm run` around us, or the user's settings, may say. By default npm retries for over a minute.
 */
const NPM_CI =
  "ci --ignore-scripts --prefix . --global=false --dry-run=false --include=optional --no-audit --no-fund --no-update-notifier --loglevel=error --fetch-retry-mintimeout=1000 --fetch-retry-maxtimeout=2000";

/** Installs into an empty folder. npm knows the user's registry, proxy and credentials, and checks each hash. */
export async function install(
  { lock }: Runtime,
  cwd: string,
  options: { env: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<void> {
  await writeFile(join(cwd, "package.json"), JSON.stringify(lock.packages[""]));
  await writeFile(join(cwd, "package-lock.json"), JSON.stringify(lock));
  await promisify(execFile)("npm", NPM_CI.split(" "), { ...options, cwd, shell: process.platform === "win32" });
  await removeOtherPlatforms(join(cwd, "node_modules/onnxruntime-node/bin/napi-v6"));
}

/** They are five sixths of ONNX Runtime's package. */
async function removeOtherPlatforms(binaries: string): Promise<void> {
  for (const platform of existsSync(binaries) ? await readdir(binaries) : []) {
    for (const arch of await readdir(join(binaries, platform))) {
      if (platform !== process.platform || arch !== process.arch)
        await rm(join(binaries, platform, arch), { recursive: true });
    }
  }
}
