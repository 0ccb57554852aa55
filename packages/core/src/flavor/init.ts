import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isPair, isScalar, parseDocument, stringify, visit } from "yaml";
import { z } from "zod";
import { AgarError } from "../base/errors.js";
import { isInside } from "../base/inside.js";
import { packageRoot } from "../base/locations.js";
import { readYaml } from "../base/yaml-file.js";
import { isRow } from "../record/values.js";
import { filesIn } from "./files.js";
import { flavorSchema } from "./schema.js";
import { FLAVOR_FILE, findFlavor, SHIPPED_FOLDER } from "./shipped.js";

export const SCHEMA_FILE = "flavor.schema.json";
export const SCHEMA_LINE = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;
/** Holds the journal of the calls that draft a flavor, and is no part of the flavor. */
export const DRAFTING_FOLDER = ".draft";
const STARTER = join(packageRoot, "templates", "starter");
/** A path that climbs to another folder. */
export const OUTSIDE_FOLDER = /(?:\.\.\/)+[\w-]+(?=\/)/g;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*(["']).*?\1/g;
const TEMPLATE_TAG = /\{[{%].*?[%}]\}/gs;

/** What editors check a `flavor.yaml` against. */
export function flavorJsonSchema(): string {
  return `${JSON.stringify(z.toJSONSchema(flavorSchema, { io: "input", reused: "ref", target: "draft-7" }), null, 2)}\n`;
}

function flavorFilesIn(folder: string): string[] {
  return filesIn(folder)
    .filter((file) => !file.startsWith(DRAFTING_FOLDER + sep))
    .sort();
}

function copyFolder(from: string, to: string): void {
  cpSync(from, to, {
    recursive: true,
    filter: (path) => !/\.test(-support)?\.ts$/.test(path) && basename(path) !== DRAFTING_FOLDER,
  });
}

/** Where a YAML text has a value that is the path of something, or a template for one. Prose and comments use nothing. */
function pathRanges(yaml: string, folder: string): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  visit(parseDocument(yaml), {
    Scalar(_, { value, range }, ancestors) {
      const parent = ancestors.at(-1);
      if (typeof value !== "string" || !range) return;
      if (isPair(parent) && isScalar(parent.key) && parent.key.value === "extends") return;
      const bare = value.replace(TEMPLATE_TAG, "");
      if (bare === value ? existsSync(resolve(folder, value)) : !/\s/.test(bare)) ranges.push([range[0], range[1]]);
    },
  });
  return ranges;
}

function importRanges(code: string): [start: number, end: number][] {
  return Array.from(code.matchAll(IMPORT), ({ index, 0: text }) => [index, index + text.length]);
}

/** Copies in each folder that the flavor shares with others, and points its files there, so that it stands alone. */
function bringInside(from: string, folder: string): void {
  for (const file of flavorFilesIn(folder).filter((name) => /\.(ya?ml|[cm]?[jt]s)$/.test(name))) {
    const path = join(folder, file);
    const [text, home] = [readFileSync(path, "utf8"), resolve(from, dirname(file))];
    const uses = /\.ya?ml$/.test(file) ? pathRanges(text, home) : importRanges(text);
    const pointed = text.replace(OUTSIDE_FOLDER, (ref, at: number) => {
      const shared = resolve(home, ref);
      if (!uses.some(([start, end]) => start <= at && at < end)) return ref;
      if (isInside(from, shared) || !existsSync(shared)) return ref;
      const copy = join(folder, basename(shared));
      copyFolder(shared, copy);
      return `./${relative(dirname(path), copy).replaceAll("\\", "/")}`;
    });
    writeFileSync(path, pointed);
  }
}

/** `parent` as the flavor in `folder` must spell it. A shipped flavor goes by its name, wherever Agar is installed. */
function extendsLine(folder: string, parent: string): string {
  const isShipped = resolve(parent, "../..") === SHIPPED_FOLDER;
  const path = relative(folder, basename(parent) === FLAVOR_FILE ? dirname(parent) : parent).replaceAll("\\", "/");
  return stringify({ extends: isShipped ? basename(dirname(parent)) : path }, { lineWidth: 0 });
}

function startExtension(folder: string, name: string, parent: string): void {
  const hints = `# Write only what differs. Maps merge, and stages and rules merge by their name or id.
# count: 200
# rules:
#   - { id: no-cliches, ban: [at the end of the day] }
# remove: [rules.SOME-RULE]
`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, FLAVOR_FILE),
    `${stringify({ name })}${extendsLine(folder, parent)}
${hints}`,
  );
}

export function assertRoomForFlavor(folder: string): void {
  if (!existsSync(folder)) return;
  if (statSync(folder).isDirectory() && readdirSync(folder).every((name) => name === DRAFTING_FOLDER)) return;
  throw new AgarError("folder-not-empty", {
    at: folder,
    problem: "Something is already here.",
    fix: "Choose another name.",
  });
}

/** Starts a flavor in a new folder: a small working one, a copy of another, or one that extends another. */
export function init(
  folder: string,
  options: { from?: string; extends?: string } = {},
): { folder: string; files: string[] } {
  const name = basename(resolve(folder));
  assertRoomForFlavor(folder);
  if (options.extends !== undefined) {
    if (options.from !== undefined) {
      throw new AgarError("idle-flag", {
        at: "--from",
        problem: "--extends copies nothing.",
        fix: "Give one of the two.",
      });
    }
    startExtension(folder, name, findFlavor(options.extends));
    return { folder, files: [FLAVOR_FILE] };
  }
  const source = findFlavor(options.from ?? STARTER);
  if (basename(source) !== FLAVOR_FILE) {
    throw new AgarError("unknown-flavor", {
      at: "--from",
      problem: "This is not a flavor's folder.",
      fix: "Copy the file yourself.",
    });
  }
  const { value, locate } = readYaml(source);
  const named = isRow(value) && typeof value.extends === "string" ? value.extends : undefined;
  const parent = named && findFlavor(named, dirname(source), locate(["extends"]));
  copyFolder(dirname(source), folder);
  bringInside(resolve(dirname(source)), folder);
  const file = join(folder, FLAVOR_FILE);
  const body = readFileSync(file, "utf8")
    .replace(/^# yaml-language-server:.*\n/, "")
    .replace(/^extends:.*\n?/m, (line) =>
      parent && !isInside(resolve(dirname(source)), parent) ? extendsLine(folder, parent) : line,
    )
    .replace(/^name:.*$/m, () => `name: ${JSON.stringify(name)}`);
  // The editors' schema is for whole flavors.
  writeFileSync(file, parent ? body : SCHEMA_LINE + body);
  writeFileSync(join(folder, SCHEMA_FILE), flavorJsonSchema());
  return { folder, files: flavorFilesIn(folder) };
}
