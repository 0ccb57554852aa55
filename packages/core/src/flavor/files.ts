import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join, relative, resolve } from "node:path";
import { AgarError } from "../base/errors.js";
import { readText, readYaml } from "../base/yaml-file.js";

export function isRemote(ref: string): boolean {
  return ref.startsWith("hf://");
}

/** Where a path or a Hub address leads from a folder. */
export function resolveRef(folder: string, ref: string): string {
  return isRemote(ref) ? ref : resolve(folder, ref);
}

/** Relative paths, in no set order. Links are left out. */
export function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

/** Where a flavor's relative paths start. */
export interface Homes {
  /** The flavor's own. */
  folder: string;
  /** Under `extends`: each text as a path beside the file that wrote it. */
  places: ReadonlyMap<string, string>;
  /** For a path that a template has made: the folder of the file that `at` points into. */
  folderOf(at: string): string;
}

/** Finds the files that a flavor names, and remembers them so that a run can freeze them. */
export class FlavorFiles {
  /** Each reference as the flavor spells it, and where it led. */
  readonly used = new Map<string, string>();

  constructor(
    readonly homes: Homes,
    private readonly frozen: Readonly<Record<string, string>>,
    /** Texts typed as flags: a path in one is relative to the working directory. */
    private readonly typed: ReadonlySet<string>,
    private readonly consent: { allowFile(path: string, at: string): void },
  ) {}

  resolve(ref: string, at: string): string {
    const path = this.used.get(ref) ?? this.find(ref, at);
    if (!isRemote(path) && !existsSync(path)) {
      throw new AgarError("missing-file", {
        at,
        problem: `There is no file "${ref}".`,
        fix: `Check the path; it was looked for at ${path}.`,
      });
    }
    this.consent.allowFile(path, at);
    this.used.set(ref, path);
    return path;
  }

  private find(ref: string, at: string): string {
    if (this.typed.has(ref) && existsSync(ref)) return resolve(ref);
    const { folder, places, folderOf } = this.homes;
    if (Object.hasOwn(this.frozen, ref)) return resolveRef(folder, this.frozen[ref] ?? ref);
    return places.get(ref) ?? resolveRef(folderOf(at), ref);
  }
}

interface Section {
  id: string;
  title: string;
  text: string;
}

/** Splits at the highest level of heading that occurs more than once, so a title and subheadings do not count. */
function sectionsOf(markdown: string): Section[] {
  const prose = markdown.replace(/^```[\s\S]*?^```/gm, (code) => " ".repeat(code.length));
  const headings = [...prose.matchAll(/^(#{1,6})[ \t]+(.+?)[ \t#]*$/gm)];
  const levels = headings.map(([, marks]) => marks?.length ?? 0);
  const repeated = levels.filter((level, index) => levels.indexOf(level) !== index);
  const level = repeated.length > 0 ? Math.min(...repeated) : Math.max(...levels);
  const bounds = headings.filter(([, marks = ""]) => marks.length <= level);
  return bounds.flatMap(({ 0: heading, 1: marks, 2: numbered = "", index }, position) => {
    const title = numbered.replace(/^\d+[.):]\s*/, "");
    const id = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
    const text = markdown.slice(index + heading.length, bounds[position + 1]?.index).trim();
    return marks?.length === level ? [{ id, title, text }] : [];
  });
}

/** A file under `data`, as templates see it. */
export function readData(path: string): unknown {
  const extension = extname(path).toLowerCase();
  if ([".yaml", ".yml", ".json"].includes(extension)) return readYaml(path).value;
  const text = readText(path).trim();
  if (extension === ".txt") return text.split(/\s*\n\s*/).filter(Boolean);
  if ([".md", ".markdown"].includes(extension)) return { text, sections: sectionsOf(text) };
  throw new AgarError("unknown-format", {
    at: path,
    problem: `"${basename(path)}" cannot be loaded as a variable.`,
    fix: "Use a .yaml, .json, .txt or .md file.",
  });
}
