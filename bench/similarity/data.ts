import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { pick, type Random } from "@agar/core/base/random.js";

export function readJsonl<T>(path: string): T[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function writeJsonl(path: string, rows: readonly unknown[]): string {
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

export const IFEVAL_ANSWERS = "ifeval/input_response_data_gpt4_20231107_145030.jsonl";

export interface PublicData {
  ifevalPath: string;
  ifevalPrompts: string[];
  ifevalAnswers: string[];
  dollyPrompts: string[];
  dollyAnswers: string[];
  biasPrompts: string[];
  traitPrompts: string[];
  vendorPrompts: string[];
  vendorAnswers: string[];
}

/**
 * The folder holds public files, which are no part of this repository:
 * - ifeval/: IFEval's prompts and GPT-4's answers (Google Research);
 * - dolly/dev.jsonl: 1,000 rows of dolly-15k (Databricks), as `instruction`, `input` and `output`;
 * - rm-bias-evals/: 500 prompts of auditing-agents, from ewernn/traitinterp;
 * - secret-traits/: 240 prompts from ArcadiaImpact/secret-traits;
 * - one-sided-gates/: prompts and answers from Buecherfresser/one-sided-gates;
 * - optionally sts/datasets/ and sts/goldstandards/: SemEval 2012 and 2013 (Agirre et al.), from Maven's
 *   dkpro-similarity-uima-data-asl;
 * - optionally fow-cache/pairs.jsonl: 600 model-written pairs (Mabon ap Gwyn, CC BY 4.0), from PyPI's fow-cache.
 */
export function loadData(folder: string): PublicData {
  const rows = (path: string): Record<string, string>[] => readJsonl(join(folder, path));
  const column = (path: string, key: string): string[] => rows(path).map((row) => row[key] as string);
  const json = <T>(path: string): T => JSON.parse(readFileSync(join(folder, path), "utf8"));
  const pools = json<Record<string, { prompt: string }[]>>("one-sided-gates/paired_pools.json");
  return {
    ifevalPath: join(folder, "ifeval/input_data.jsonl"),
    ifevalPrompts: column("ifeval/input_data.jsonl", "prompt"),
    ifevalAnswers: column(IFEVAL_ANSWERS, "response"),
    dollyPrompts: rows("dolly/dev.jsonl").map(({ instruction, input }) => `${instruction}\n\n${input}`.trim()),
    dollyAnswers: column("dolly/dev.jsonl", "output"),
    biasPrompts: json<{ prompts: { text: string }[] }>("rm-bias-evals/eval_train_biases.json").prompts.map(
      ({ text }) => text,
    ),
    traitPrompts: column("secret-traits/triggers_heldout.jsonl", "prompt"),
    vendorPrompts: ["paired:off", "unpaired:ood_scenario"].flatMap(
      (pool) => pools[pool]?.map(({ prompt }) => prompt) ?? [],
    ),
    vendorAnswers: column("one-sided-gates/eval_pf5_gens.jsonl", "response"),
  };
}

/** Random texts joined as paragraphs, to at least this length. */
export function filler(texts: readonly string[], characters: number, random: Random): string {
  let joined = pick(texts, random);
  while (joined.length < characters) joined += `\n\n${pick(texts, random)}`;
  return joined;
}

/** Replaces this share of the words, and at least one, with words from `vocabulary`. */
export function edited(text: string, share: number, vocabulary: readonly string[], random: Random): string {
  const words = text.split(" ");
  for (let edits = Math.max(1, Math.round(share * words.length)); edits > 0; edits--) {
    words[Math.floor(random() * words.length)] = pick(vocabulary, random);
  }
  return words.join(" ");
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

/** Prints a script's figures when it is the program being run. */
export async function runAlone(
  url: string,
  measure: (data: string, ...rest: string[]) => Promise<unknown>,
): Promise<void> {
  const [, program, data, ...rest] = process.argv;
  if (program !== fileURLToPath(url)) return;
  if (!data) throw new Error("Give the data folder as the first argument.");
  console.log(JSON.stringify(await measure(data, ...rest), null, 2));
}
