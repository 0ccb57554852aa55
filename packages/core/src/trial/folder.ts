import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { shortHash } from "../base/hash.js";
import { isInside } from "../base/inside.js";
import { stringifyJson } from "../base/json.js";
import { realPath, refusal, refuseInputs } from "../store/guard.js";
import type { Manifest } from "../store/manifest.js";
import type { TrialOptions } from "./options.js";
import type { Training } from "./plan.js";
import { pythonFile, REQUIREMENTS } from "./python.js";
import { withoutFit } from "./settings.js";
import { CONFIG_FILE, CONTINUE_SCRIPT, REWARDS_SCRIPT } from "./trl.js";

export const TRIAL_FILES = {
  /** Marks the folder as a trial's. */
  mark: ".trial",
  script: "train.sh",
  result: "trial.json",
  report: "report.html",
  eval: "eval",
  datasetsCache: ".datasets",
} as const;

const IDENTITY_FILE = "identity";

/** More doses or seeds, or other ways of asking, go on in the same folder. */
export function folderOf(run: string, { flavor, outputs }: Manifest, options: TrialOptions): string {
  const { base, phases, batchSize, set, presets, chatTemplate, reasoning, perReply, maxSeqLen } = options;
  const trl = withoutFit(options.trl ?? {});
  const shaping = [
    base,
    options.with,
    phases,
    batchSize,
    trl,
    set,
    presets,
    chatTemplate,
    reasoning,
    perReply,
    maxSeqLen,
  ];
  const hash = shortHash(stringifyJson([resolve(run), outputs, shaping])).slice(0, 8);
  const folder = options.out ?? join("runs", `trial-${flavor.name}-${hash}`);
  refuseInputs(folder, [run, base, ...Object.values(options.with ?? {})]);
  if (isInside(realPath(run), realPath(folder))) throw refusal("out-is-input", folder, "This is inside the run.");
  const found = statSync(folder, { throwIfNoEntry: false });
  if (
    found &&
    !(found.isDirectory() && (readdirSync(folder).length === 0 || existsSync(join(folder, TRIAL_FILES.mark))))
  ) {
    throw refusal("out-in-use", folder, "This is neither an empty folder nor a trial's.");
  }
  return folder;
}

/** Weights that were trained on other rows or settings are neither resumed nor replaced. */
export function assertSameTrainings(folder: string, trainings: readonly Training[]): void {
  for (const training of trainings) {
    const path = join(folder, training.folder);
    const names = existsSync(path) ? readdirSync(path) : [];
    if (!names.some((name) => /^(checkpoint-|adapter_)/.test(name))) continue;
    if (names.includes(IDENTITY_FILE) && readFileSync(join(path, IDENTITY_FILE), "utf8") === training.identity)
      continue;
    const problem = "This was trained on other rows, or with another base or other settings.";
    throw refusal("other-trial", path, problem, "Give another --out, or the earlier command.");
  }
}

export function claimFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileAtomic.sync(join(folder, TRIAL_FILES.mark), "");
}

/** Moves the rows in from the scratch folder, and writes all that TRL needs beside them. */
export function furnish(folder: string, built: string, configs: Map<Training, string>, script: string): void {
  mkdirSync(join(folder, "data"), { recursive: true });
  for (const name of readdirSync(built)) renameSync(join(built, name), join(folder, "data", name));
  const scripts = new Set([REQUIREMENTS]);
  for (const [training, config] of configs) {
    const path = join(folder, training.folder);
    mkdirSync(path, { recursive: true });
    writeFileAtomic.sync(join(path, CONFIG_FILE), config);
    writeFileAtomic.sync(join(path, IDENTITY_FILE), training.identity);
    if (training.previous) scripts.add(CONTINUE_SCRIPT);
    if (training.rewards) scripts.add(REWARDS_SCRIPT);
  }
  for (const name of scripts) copyFileSync(pythonFile(name), join(folder, name));
  writeFileAtomic.sync(join(folder, TRIAL_FILES.script), script, { mode: 0o755 });
}
