import { copyFile, mkdir, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { stringify } from "yaml";
import { sha256, sha256File } from "../base/hash.js";
import { isInside } from "../base/inside.js";
import { locateFiles } from "../read/locate.js";
import { filesIn, isRemote } from "./files.js";
import type { Flavor } from "./flavor.js";
import { FROZEN_MODULE } from "./module.js";
import type { FlavorConfig } from "./schema.js";
import { FLAVOR_FILE } from "./shipped.js";

interface FrozenFlavor {
  config: FlavorConfig;
  /** sha256 of each file, by its path in the folder. */
  inputs: Record<string, string>;
  sha256: string;
}

async function copyInto(target: string, from: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await copyFile(from, target);
}

export async function hashFolder(folder: string): Promise<Pick<FrozenFlavor, "inputs" | "sha256">> {
  const inputs: Record<string, string> = {};
  for (const path of filesIn(folder).sort()) inputs[path.replaceAll("\\", "/")] = await sha256File(join(folder, path));
  return { inputs, sha256: sha256(JSON.stringify(inputs)) };
}

/** Writes the flavor as it will run into a new folder, with a copy of every file that it names, so that the folder stands alone. */
export async function freezeFlavor(flavor: Flavor, folder: string): Promise<FrozenFlavor> {
  await mkdir(folder, { recursive: true });
  // An eval set goes by its new place once frozen. Forgetting its old name would make a second freezing differ.
  const known = Object.entries(flavor.config.frozen_files);
  const moved: Record<string, string> = {};
  for (const [ref, path] of flavor.files.used) {
    if (ref === flavor.config.module) continue;
    const own = relative(flavor.files.homes.folder, path);
    const isOutside = isRemote(path) || !isInside(flavor.files.homes.folder, path) || ["", FLAVOR_FILE].includes(own);
    const place = isOutside ? `outside/${sha256(ref).slice(0, 8)}/${basename(path).replace(/[^\w.-]/g, "_")}` : own;
    if (place !== ref) moved[ref] = place;
    for (const [name, was] of known) if (was === ref && place === ref) moved[name] = place;
    if (!isRemote(path) && (await stat(path)).isFile()) await copyInto(join(folder, place), path);
    else {
      const files = await locateFiles(path);
      const clash = new Set(files.map((file) => basename(file))).size < files.length;
      for (const [index, file] of files.entries()) {
        await copyInto(join(folder, place, `${clash ? `${index}-` : ""}${basename(file)}`), file);
      }
    }
  }
  const config: FlavorConfig = { ...flavor.config, presets: {}, online_preset: undefined, frozen_files: moved };
  config.evals = Object.fromEntries(Object.entries(config.evals).map(([name, ref]) => [name, moved[ref] ?? ref]));
  if (flavor.moduleCode !== undefined) {
    config.module = FROZEN_MODULE;
    await writeFile(join(folder, FROZEN_MODULE), flavor.moduleCode);
  }
  await writeFile(join(folder, FLAVOR_FILE), stringify(config, { aliasDuplicateObjects: false, lineWidth: 0 }));
  return { config, ...(await hashFolder(folder)) };
}
