#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { defineAnnotate } from "./commands/annotate.js";
import { defineBrowse } from "./commands/browse.js";
import { defineCheck } from "./commands/check.js";
import { defineEval } from "./commands/eval.js";
import { defineGenerate } from "./commands/generate.js";
import { defineHandOff } from "./commands/hand-off.js";
import { defineReport } from "./commands/report.js";
import { defineTrial } from "./commands/trial.js";
import { printNotice } from "./notices.js";
import { EXIT, printError } from "./output.js";

/** The real environment wins. */
async function loadDotEnv(): Promise<void> {
  const { readDotEnv } = await import("agar");
  for (const [name, value] of Object.entries(readDotEnv({ onNotice: printNotice }))) process.env[name] ??= value;
}

const program = new Command("agar")
  .description("Write, resume, top up and re-check synthetic training corpora.")
  .exitOverride()
  .configureOutput({ outputError() {} })
  .hook("preAction", loadDotEnv);

for (const define of [
  defineGenerate,
  defineCheck,
  defineBrowse,
  defineReport,
  defineAnnotate,
  defineHandOff,
  defineEval,
  defineTrial,
])
  define(program);
for (const command of program.commands) command.optionsGroup("Options:").option("--json", "print the result as JSON");

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const showedHelp = error instanceof CommanderError && error.code.startsWith("commander.help");
  if (showedHelp) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  else process.exitCode = printError(error, process.argv.includes("--json"));
}
