import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

const ABANDONED_AFTER_MS = 10 * 60_000;

/** A killed process leaves its `.partial` files and folders behind in a cache. */
export async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const stats = name.endsWith(".partial") && (await stat(join(folder, name)).catch(() => undefined));
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(folder, name), { recursive: true, force: true });
  }
}
