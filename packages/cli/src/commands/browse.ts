import { count, shellWord } from "agar/display";
import type { Command } from "commander";
import { describeRun, describeStop } from "../describe-run.js";
import { printNotice } from "../notices.js";
import { printable, printResult } from "../output.js";

interface Flags {
  json?: boolean;
  from?: string;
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

async function startFlavor(folder: string, { json, ...options }: Flags & { extends?: string }): Promise<void> {
  const { init } = await import("agar");
  printResult(init(folder, options), json, ({ files }) =>
    printable(`${files.map((file) => `${folder}/${file}`).join("\n")}\nNext: agar run ${shellWord(folder)} --dry-run`),
  );
}

export function defineBrowse(program: Command): void {
  program
    .command("status")
    .description("Show a run's counts, spend and next step.")
    .argument("<run>", "the run folder")
    .action(showStatus);
  program.command("flavors").description("List the shipped flavors.").action(listFlavors);
  program
    .command("init")
    .description("Start a flavor of your own in a new folder.")
    .argument("<name>", "the folder, which also names the flavor")
    .option("--from <flavor>", "copy this flavor, instead of a small starter")
    .option("--extends <flavor>", "write only your changes to this flavor, instead of a copy")
    .action(startFlavor);
}
