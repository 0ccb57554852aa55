import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findPackageRoot(folder: string): string {
  if (existsSync(join(folder, "constitutions"))) return folder;
  if (dirname(folder) !== folder) return findPackageRoot(dirname(folder));
  throw new Error("Agar cannot find its own files. Install it as a package, and keep it out of any bundle.");
}

/** The checkout or the installed package: this module runs from `dist/` and, in tests, from the source tree. */
export const packageRoot: string = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

/** The docs name examples as a checkout has them. Anywhere else, such a path means the package's copy. */
export function ownOrExample(path: string): string {
  const shipped = join(packageRoot, path);
  return path.startsWith("examples/") && !existsSync(path) && existsSync(shipped) ? shipped : path;
}

export const version: string = createRequire(import.meta.url)(join(packageRoot, "package.json")).version;

declare const AGAR_GIT_SHA: string | null;

/** The commit that this build was made from. The build defines it. */
export const gitSha: string | null = typeof AGAR_GIT_SHA === "undefined" ? null : AGAR_GIT_SHA;

/** Embeddings and converted models live here. Deleting it loses only time. */
export function cacheFolder(name: string): string {
  const { AGAR_CACHE, XDG_CACHE_HOME } = process.env;
  return join(AGAR_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "agar"), name);
}
