import { count } from "agar/display";
import type { Command } from "commander";
import { describeRun, describeStop } from "../describe-run.js";
import { printNotice } from "../notices.js";
import { printResult } from "../output.js";
import { defineInit } from "./init.js";

interface Flags {
  json?: boolean;
}

async function showStatus(folder: string, { json }: Flags): Promise<void> {
  const { status } = await import("agar");
  const found = await status(folder);
  for (const message of found.warnings) printNotice({ type: "warning", message });
  printResult(found, json, (result) => describeStop(result.manifest) + describeRun(result));
}

async function listFlavors({ json }: Flags): Promise<void> {
  const { flavors } = await import("agar");
  printResult(flavors(), json, (list) =>
    list
      .map(({ name, description, count: rows, presets }) => {
        const choices = presets.length > 0 ? `; presets: ${presets.join(", ")}` : "";
        return `${name} (${rows ? `${count(rows)} rows` : "sized by its dose"}${choices})\n  ${description.trim()}`;
      })
      .join("\n"),
  );
}

export function defineBrowse(program: Command): void {
  program
    .command("status")
    .description("Show a run's counts, spend and next step.")
    .argument("<run>", "the run folder")
    .action(showStatus);
  program.command("flavors").description("List the shipped flavors.").action(listFlavors);
  defineInit(program);
}
