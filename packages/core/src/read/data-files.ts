import { posix } from "node:path";
import { AgarError } from "../base/errors.js";
import { warn } from "../base/job.js";
import { extensionOf, FORMATS } from "./read-file.js";

const HIDDEN = /(^|[/\\])(\.|__MACOSX|node_modules\/)/;
const ABOUT_THE_DATA =
  /^((readme|licen[cs]e|notice|changelog)(\.\w+)?|requirements\.txt|(manifest|state|dataset_(infos?|dict))\.json)$/i;

function withoutExtension(path: string): string {
  return path.replace(/\.\w+(\.gz)?$/i, "");
}

/** Of a folder's or a repository's paths, those that hold rows, with shards in their numeric order. */
export function chooseDataFiles(source: string, paths: readonly string[]): string[] {
  const leaveOut = (reason: string, files: string[]): void => {
    if (files.length === 0) return;
    const names = `${files.slice(0, 5).join(", ")}${files.length > 5 ? `, and ${files.length - 5} more` : ""}`;
    warn(`Left out of ${source}, ${reason}: ${names}.`);
  };
  const candidates = paths.filter((path) => !HIDDEN.test(path) && !ABOUT_THE_DATA.test(posix.basename(path)));
  if (candidates.length === 1) return candidates;

  const byName = new Map<string, string>();
  for (const extension of FORMATS.keys()) {
    for (const path of candidates.filter((path) => extensionOf(path) === extension).sort()) {
      if (!byName.has(withoutExtension(path))) byName.set(withoutExtension(path), path);
    }
  }
  const chosen = new Set(byName.values());
  if (chosen.size === 0) {
    throw new AgarError("empty-corpus", {
      at: source,
      problem: "It holds no data files.",
      fix: `Name a file, or a folder with ${[...FORMATS.keys()].join(", ")} files.`,
    });
  }
  const others = candidates.filter((path) => !chosen.has(path));
  leaveOut(
    "as the same name in another format",
    others.filter((path) => FORMATS.has(extensionOf(path))),
  );
  leaveOut(
    "as not a format that Agar reads",
    others.filter((path) => !FORMATS.has(extensionOf(path))),
  );
  return [...chosen].sort(new Intl.Collator("en", { numeric: true }).compare);
}

/** What the shards of one split have in common: `data/train` for `data/train-00000-of-00002-1a2b.parquet`. */
export function splitOf(path: string): string {
  const name = withoutExtension(path);
  const split = name.replace(/[-_.]\d+-of-\d+(-\w+)?$|(^|[-_./])\d{3,}$/, "");
  return split === name ? path : split;
}
