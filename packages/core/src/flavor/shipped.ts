import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { AgarError, suggest } from "../base/errors.js";
import { ownOrExample, packageRoot } from "../base/locations.js";
import { readYaml } from "../base/yaml-file.js";

export const FLAVOR_FILE = "flavor.yaml";
export const SHIPPED_FOLDER: string = join(packageRoot, "flavors");

export interface ShippedFlavor {
  name: string;
  description: string;
  /** Undefined if it follows from a dose. */
  count: number | undefined;
  presets: string[];
  folder: string;
}

function shippedNames(): string[] {
  return readdirSync(SHIPPED_FOLDER).filter((name) => existsSync(join(SHIPPED_FOLDER, name, FLAVOR_FILE)));
}

export function flavors(): ShippedFlavor[] {
  return shippedNames().map((name) => {
    const folder = join(SHIPPED_FOLDER, name);
    const config = readYaml(join(folder, FLAVOR_FILE)).value as {
      description: string;
      count?: number;
      presets?: object;
    };
    return {
      name,
      description: config.description,
      count: config.count,
      presets: Object.keys(config.presets ?? {}),
      folder,
    };
  });
}

/** The YAML file behind a path, a folder or a shipped name. With `extends`, the path starts at `folder`. */
export function findFlavor(source: string, folder?: string, at: string = source): string {
  const path = folder === undefined ? ownOrExample(source) : resolve(folder, source);
  const places = [path, join(path, FLAVOR_FILE), join(path, "flavor.yml")];
  if (!source.startsWith(".")) places.push(join(SHIPPED_FOLDER, source, FLAVOR_FILE));
  const file = places.find((place) => existsSync(place) && statSync(place).isFile());
  if (file) return file;
  throw new AgarError("unknown-flavor", {
    at,
    problem: `${folder ? path : "This"} is not a shipped flavor, a YAML file, or a folder with a ${FLAVOR_FILE}.`,
    fix: suggest(source, shippedNames()),
  });
}
