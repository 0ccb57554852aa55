import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { findInstalled, install, type Runtime } from "@agar/local";
import { AgarError, messageOf } from "../../base/errors.js";
import { shortHash } from "../../base/hash.js";
import { assertNotInterrupted, currentJob, inform } from "../../base/job.js";
import { cacheFolder, packageRoot } from "../../base/locations.js";
import { buildFolder } from "../../base/partial-files.js";
import { entryOf } from "../../base/tally.js";

/** One cache may serve several kinds of machine. */
function cachedFolder({ name, lock }: Runtime): string {
  const title = [name.split("/").at(-1), process.platform, process.arch, shortHash(JSON.stringify(lock))];
  return join(cacheFolder("runtimes"), title.join("-"));
}

function unavailable({ name, version }: Runtime, cause: unknown): AgarError {
  const said = messageOf(cause).match(/(?<=^npm (?:error|ERR!) ).+/gm);
  return new AgarError("missing-runtime", {
    at: name,
    problem: `Local models and embedders need this package, and npm could not fetch it: ${said?.slice(0, 4).join("; ") ?? messageOf(cause)}`,
    fix: `Run this once where npm reaches its registry; from then on it works offline, from ${cacheFolder("runtimes")}. Or install it beside Agar: npm install --ignore-scripts --save-exact ${name}@${version}`,
  });
}

async function fetchInto(folder: string, runtime: Runtime): Promise<void> {
  const { name, version, downloadMegabytes } = runtime;
  const { env, signal } = currentJob();
  inform(`Fetching ${name} ${version} (about ${downloadMegabytes} MB) with npm, once, into ${folder}`);
  await buildFolder(folder, async (partial) => {
    await mkdir(partial);
    await install(runtime, partial, { env: { ...process.env, ...env }, signal }).catch((error) => {
      assertNotInterrupted();
      throw unavailable(runtime, error);
    });
  });
}

const fetching = new Map<string, Promise<void>>();

/** The `node_modules` folder that holds a runtime. Unless it is installed beside Agar, it is fetched into the cache. */
export async function locateRuntime(runtime: Runtime): Promise<string> {
  // A checkout has it in this package. From here the search goes up, to the project that installed Agar.
  const installed = findInstalled(runtime, join(packageRoot, "packages/local"));
  if (installed) return installed;
  const folder = cachedFolder(runtime);
  if (!existsSync(folder))
    await entryOf(fetching, folder, () => fetchInto(folder, runtime).finally(() => fetching.delete(folder)));
  return join(folder, "node_modules");
}
