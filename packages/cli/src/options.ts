import { type Command, InvalidArgumentError, Option } from "commander";

/** Parsers for flag values. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((item) => item.trim())];
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    const number = /^\d+$|^\d{1,3}([,_]\d{3})+$/.test(value) ? Number(value.replace(/[,_]/g, "")) : Number.NaN;
    if (Number.isSafeInteger(number) && number >= least) return number;
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function amount(value: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value.replace("$", ""));
  throw new InvalidArgumentError("Give a number, such as 2.50.");
}

export const CORPUS = ["<corpus>", "a run, a file, a folder, hf://datasets/…, or - for stdin"] as const;
export const FIELD = [
  "--field <key>",
  "the key, or dotted path, that holds the text, if the rows' shape is not known",
] as const;
export const BANS = [
  "--bans <file>",
  "add rules: YAML, or text with one phrase a line (repeatable)",
  repeatable,
] as const;

/** The flags that choose and tune the rules of a check or a report. */
export function addRuleOptions(command: Command): Command {
  return command
    .option(...BANS)
    .option("--against <evalset>", "flag rows that overlap this eval set, in any field (repeatable)", repeatable)
    .option("--only <rules>", "run only these rules; built-ins such as near-duplicate may be named", commaList)
    .option(
      "--threshold <number>",
      "for eval-overlap (default: 0.85), or else for near-duplicate or paraphrase",
      amount,
    )
    .option("--embedder <model>", "local/ID_OR_FOLDER, or PROVIDER/MODEL for an embeddings endpoint")
    .option("--eval-field <key>", "the key that holds an eval item's text, if its shape is not known");
}

/** The flags that say how a row becomes tokens, in an export or a report. */
export function addRenderOptions(command: Command): Command {
  const reasoning = new Option(
    "--reasoning <mode>",
    "keep by default; inline writes it into the reply; drop leaves it out",
  );
  return command
    .option("--tokenizer <id-or-folder>", "the tokenizer of the model that you will train")
    .option("--chat-template <file>", "a Jinja template, in place of the tokenizer's")
    .addOption(reasoning.choices(["keep", "inline", "drop"]));
}
