import { existsSync, realpathSync } from "node:fs";
import { basename, extname, isAbsolute, join } from "node:path";
import { AgarError } from "../base/errors.js";
import { sha256File } from "../base/hash.js";
import { isInside } from "../base/inside.js";
import { warn } from "../base/job.js";
import { filesIn } from "../flavor/files.js";
import { SHIPPED_FOLDER } from "../flavor/shipped.js";
import { readWholeRows } from "../read/read-corpus.js";
import type { Row } from "../record/record.js";
import type { Manifest } from "../store/manifest.js";
import { plainName, RUN_FILES, snapshotPaths } from "../store/run-folder.js";
import { pick, publicModelName, publicRuleIds } from "./public-manifest.js";
import type { RunFiles } from "./rebuild.js";
import { configOf } from "./run-config.js";
import { outputFiles } from "./source.js";

/** A file that `publish` sends. */
interface Part {
  from: string;
  path: string;
  about: string;
  /** The name under which `load_dataset` finds it. */
  config?: string;
  /** What is sent in place of the file's own bytes. */
  content?: () => AsyncIterable<string>;
}

/** A folder from someone else could lead, by a name or a link, to a file of the user's. */
function within(folder: string, ...names: string[]): string {
  const path = join(folder, ...names);
  const climbs = names.some((name) => name.split(/[/\\]/).includes(".."));
  if (!climbs && (!existsSync(path) || isInside(realpathSync(folder), realpathSync(path)))) return path;
  throw new AgarError("outside-run", {
    at: `${folder}/${names.join("/")}`,
    problem: "This leads out of the run folder, so it is not published.",
    fix: "If it is a link that you made, put a copy of the file in its place.",
  });
}

function dataParts({ folder, manifest }: RunFiles): Part[] {
  const { outputs } = configOf(manifest);
  // A flavor may label each row with its writer.
  const used = Object.values(manifest.usage).flatMap(({ sent }) => sent.map(({ model }) => model));
  const paths = [...new Set([...Object.values(manifest.models).flat(), ...used])]
    .filter((name) => publicModelName(name) !== name)
    .sort((one, other) => other.length - one.length);
  const withoutPaths = (line: string): string =>
    paths.reduce((text, name) => text.replaceAll(JSON.stringify(name).slice(1, -1), publicModelName(name)), line);
  return [...outputFiles(manifest)].map(([name, file]) => {
    const from = within(folder, file);
    async function* content(): AsyncIterable<string> {
      for await (const batch of readWholeRows(from))
        yield batch.map(({ raw = "" }) => `${withoutPaths(raw)}\n`).join("");
    }
    return {
      from,
      path: file,
      content: paths.length > 0 ? content : undefined,
      ...(file === RUN_FILES.dataset
        ? { about: "The accepted rows: the file to train on", config: "default" }
        : { about: outputs[name]?.description ?? `The declared output "${name}"`, config: name }),
    };
  });
}

/** Only prompts that came with the flavor or with Agar. A set that was brought to the run may be held out. */
async function evalParts(run: string, manifest: Manifest): Promise<Part[]> {
  const { evals, frozen_files, flags } = configOf(manifest);
  const inputsAt = (place: string): [string, string][] =>
    Object.entries(manifest.inputs).filter(([path]) => path === place || path.startsWith(`${place}/`));
  const brought = Object.entries(frozen_files).flatMap(([ref, place]) => (isAbsolute(ref) ? inputsAt(place) : []));
  const shippedFiles = filesIn(SHIPPED_FOLDER).filter((file) => file.split(/[/\\]/).includes("evals"));
  const shipped = await Promise.all(shippedFiles.map((file) => sha256File(join(SHIPPED_FOLDER, file))));

  return Object.entries(evals).flatMap(([name, ref]): Part[] => {
    const place = ref.replace(/\/$/, "");
    const files = inputsAt(place);
    const isOwn =
      !place.startsWith("outside/") &&
      !flags?.settings.some(({ path }) => path === "evals" || path === `evals.${name}`) &&
      !files.some(([, hash]) => brought.some(([, other]) => other === hash));
    if (files.length === 0 || !(isOwn || files.every(([, hash]) => shipped.includes(hash)))) {
      warn(
        `The eval set "${name}" is left out: it came from a flag or from outside the flavor's folder, and may be private.`,
      );
      return [];
    }
    const stem = name.replace(/[^\w-]/g, "_");
    return files.map(([path]) => ({
      from: within(run, manifest.flavor.folder, path),
      path: `evals/${stem}${path === place ? extname(path) : path.slice(place.length)}`,
      about: `Eval prompts "${name}": do not train on these`,
      config: path === place && extname(path) === ".jsonl" ? `eval_${stem}` : undefined,
    }));
  });
}

/** No prompt, draft or finding is sent: any of them can quote a ban, an eval item or a row that was removed. */
function traceParts({ folder, manifest }: RunFiles): Part[] {
  const ruleId = publicRuleIds(manifest);
  const trace = (file: string, about: string, lineOf: (row: Row) => Row): Part => {
    const paths = snapshotPaths(folder, file).map((path) => within(folder, basename(path)));
    async function* content(): AsyncIterable<string> {
      for (const path of paths) {
        for await (const batch of readWholeRows(path))
          yield batch.map(({ row }) => `${JSON.stringify(lineOf(row))}\n`).join("");
      }
    }
    return { from: paths[0] ?? within(folder, file), path: `snapshots/${plainName(file)}`, about, content };
  };
  return [
    ...manifest.stages.map(({ name, file }) =>
      trace(file, `The calls of the stage "${name}", without their text`, (row) => ({
        ...pick(row, ["id", "bucket", "attempt", "stop", "from", "flavor_version"]),
        model: typeof row.model === "string" ? publicModelName(row.model) : undefined,
      })),
    ),
    trace(RUN_FILES.rejected, "The stage and rule of each rejected candidate, without its text", (row) => ({
      ...pick(row, ["id", "slot", "bucket", "stage"]),
      rule: ruleId(String(row.rule)),
    })),
  ];
}

/** All that is sent, but for the card and the manifest. */
export async function publicParts(run: string, current: RunFiles): Promise<Part[]> {
  return [...dataParts(current), ...(await evalParts(run, current.manifest)), ...traceParts(current)];
}
