import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Block } from "@agar/report-page";
import { isInside } from "../base/inside.js";
import { FROZEN_MODULE } from "../flavor/module.js";
import { FLAVOR_FILE } from "../flavor/shipped.js";
import { isRow, orEmpty } from "../record/values.js";
import type { Manifest } from "../store/manifest.js";

interface RunFolder {
  corpus: string;
  manifest: Manifest;
}

/** A larger file is a pool or an eval set. */
const FILE_BYTES = 100_000;
/** A longer setting is a prompt written in place. */
const SETTING_CHARS = 60;
/** These repeat what other settings say. */
const BOOKKEEPING = /^(flags|frozen_files)\./;
const ABSENT = "(none)";

/** Each value by its path. A stage or a rule goes by its name, so that a new one does not shift the rest. */
function settingsOf(value: unknown, path = "", settings = new Map<string, string>()): Map<string, string> {
  if (isRow(value) || (Array.isArray(value) && value.some(isRow))) {
    const seen = new Set<unknown>();
    for (const [key, part] of Object.entries(value)) {
      const name = Array.isArray(value) ? (orEmpty(part).id ?? orEmpty(part).name ?? key) : key;
      settingsOf(part, `${path}${path && "."}${name}${seen.has(name) ? `[${key}]` : ""}`, settings);
      seen.add(name);
    }
  } else if (value !== undefined) settings.set(path, typeof value === "string" ? value : JSON.stringify(value));
  return settings;
}

/** Undefined for a file that cannot be shown. A manifest may be someone else's, so it leads nowhere outside its run. */
function frozenText({ corpus, manifest }: RunFolder, name: string): string | undefined {
  if (!(name in manifest.inputs)) return "";
  const path = join(corpus, manifest.flavor.folder, name);
  if (name === FROZEN_MODULE || !existsSync(path) || !isInside(realpathSync(corpus), realpathSync(path)))
    return undefined;
  const stats = statSync(path);
  const text = stats.isFile() && stats.size <= FILE_BYTES ? readFileSync(path, "utf8") : undefined;
  return text?.includes("\0") ? undefined : text;
}

/** What differs between the flavors in force in two runs: prompts and other files word by word, and then settings. */
export function flavorChanges(old: RunFolder, now: RunFolder): Block[] {
  const diffs: Block[] = [];
  const rows: string[][] = [];
  for (const name of Object.keys({ ...now.manifest.inputs, ...old.manifest.inputs })) {
    const hashes = [old, now].map(({ manifest }) => manifest.inputs[name]);
    if (name === FLAVOR_FILE || hashes[0] === hashes[1]) continue;
    const [before, after] = [frozenText(old, name), frozenText(now, name)];
    if (before !== undefined && after !== undefined) diffs.push({ type: "diff", title: name, before, after });
    else rows.push([name, ...hashes.map((hash) => (hash ? `sha256 ${hash.slice(0, 8)}` : ABSENT))]);
  }
  const [earlier, later] = [settingsOf(old.manifest.config), settingsOf(now.manifest.config)];
  for (const path of new Set([...later.keys(), ...earlier.keys()])) {
    const [before, after] = [earlier.get(path), later.get(path)];
    if (before === after || BOOKKEEPING.test(path)) continue;
    if ([before, after].some((text = "") => text.length > SETTING_CHARS))
      diffs.push({ type: "diff", title: path, before: before ?? "", after: after ?? "" });
    else rows.push([path, before ?? ABSENT, after ?? ABSENT]);
  }
  const settings: Block = { type: "table", title: "Settings", header: ["setting", "before", "after"], rows };
  return rows.length > 0 ? [...diffs, settings] : diffs;
}
