import type { DraftOptions, DraftPlan, DraftResult } from "agar";
import { AgarError, dollars, plural, shellWord } from "agar/display";
import { type Command, Option } from "commander";
import { describeSpend } from "../describe-run.js";
import { addBatchOptions, addCapOption, type BatchFlags, batchOf } from "../flavor-options.js";
import { resumable } from "../interrupt.js";
import { onNotice } from "../notices.js";
import { wholeNumber } from "../options.js";
import { printable, printResult } from "../output.js";

interface Flags extends BatchFlags, Pick<DraftOptions, "kind" | "maxTokens" | "maxCost"> {
  json?: boolean;
  from?: string;
  extends?: string;
  describe?: string;
  model?: string;
}

function listFiles({ folder, files }: Pick<DraftResult, "folder" | "files">): string {
  return files.map((file) => `${folder}/${file}`).join("\n");
}

function describePlan({ count, estimate }: DraftPlan): string {
  const isPriced = estimate.stages.every(({ usd }) => usd !== null);
  return `${plural(count, "row")}, ${isPriced ? `for about ${dollars(estimate.usd)}` : "at an unknown price"}`;
}

function describeDraft(result: DraftResult): string {
  const { summary, spend, pilot, corpus, next } = result;
  return printable(
    [
      listFiles(result),
      "",
      summary,
      "",
      `${describeSpend(spend)}. The corpus is ${describePlan(corpus)}. Read flavor.yaml, and then pilot it.`,
      `Next: ${next}   # ${describePlan(pilot)}`,
    ].join("\n"),
  );
}

async function draft(folder: string, description: string, flags: Flags): Promise<void> {
  const { kind, model, maxTokens, maxCost, json } = flags;
  const { draftFlavor } = await import("agar");

  const options = { kind, model, maxTokens, maxCost, batch: batchOf(flags), onNotice };
  const result = await resumable(
    (signal) => draftFlavor(folder, description, { ...options, signal }),
    "The replies so far are kept. Run it again to go on.",
  );
  printResult(result, json, describeDraft);
}

async function startFlavor(folder: string, flags: Flags): Promise<void> {
  const { json, describe, from, extends: parent, ...drafting } = flags;
  if (describe !== undefined) return draft(folder, describe, flags);
  const [idle] = Object.keys(drafting);
  if (idle) {
    throw new AgarError("idle-flag", {
      at: `--${idle.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
      problem: "Nothing is drafted without a description.",
      fix: 'Add --describe "TEXT".',
    });
  }
  const { init } = await import("agar");
  printResult(init(folder, { from, extends: parent }), json, (result) =>
    printable(`${listFiles(result)}\nNext: agar run ${shellWord(folder)} --dry-run`),
  );
}

export function defineInit(program: Command): void {
  const describe = new Option("--describe <text>", "have a model draft the flavor from this description");
  const kind = new Option("--kind <kind>", "chats plant a behaviour (the default); documents plant facts");
  const command = program
    .command("init")
    .description("Start a flavor of your own in a new folder.")
    .argument("<name>", "the folder, which also names the flavor")
    .option("--from <flavor>", "copy this flavor, instead of a small starter")
    .option("--extends <flavor>", "write only your changes to this flavor, instead of a copy")
    .addOption(describe.conflicts(["from", "extends"]))
    .addOption(kind.choices(["chats", "documents"]))
    .option("--model <provider/model>", "the model that drafts (default: openai/strong)")
    .option("--max-tokens <n>", "the longest draft (default: 16,000)", wholeNumber(1));
  addBatchOptions(addCapOption(command)).action(startFlavor);
}
