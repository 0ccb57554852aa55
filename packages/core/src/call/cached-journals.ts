import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { cacheFolder } from "../base/locations.js";
import { cachedAccountFolder, JOURNAL_FILE } from "./standalone.js";

/**
 * Folders that list the accounts which a corpus has had. One goes by its path, which an edit keeps, and one by its size
 * and time, which a move keeps. A verdict is found by its whole request, so a chance match does no harm.
 */
function trailsOf(corpus: string): string[] {
  if (!existsSync(corpus)) return [];
  const { size, mtimeMs } = statSync(corpus);
  const names = [basename(cachedAccountFolder(corpus)), `${size}-${Math.floor(mtimeMs)}`];
  return names.map((name) => cacheFolder(`trails/${name}`));
}

/** The journals in the cache that hold verdicts on a corpus, here or where it lay before. */
export function cachedJournals(corpus: string): string[] {
  const own = cachedAccountFolder(corpus);
  const earlier = trailsOf(corpus).flatMap((trail) => (existsSync(trail) ? readdirSync(trail) : []));
  const accounts = [...new Set([basename(own), ...earlier])];
  return accounts.map((name) => join(dirname(own), name, JOURNAL_FILE)).filter(existsSync);
}

/** Lets the corpus find those journals after its next move or edit. */
export function leaveTrails(corpus: string): void {
  try {
    for (const journal of cachedJournals(corpus)) {
      for (const trail of trailsOf(corpus)) {
        mkdirSync(trail, { recursive: true });
        writeFileSync(join(trail, basename(dirname(journal))), "");
      }
    }
  } catch {
    // A cache that cannot be written to still answers with what it holds.
  }
}
