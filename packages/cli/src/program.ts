import { Command } from "commander";
import { defineAnnotate } from "./commands/annotate.js";
import { defineBrowse } from "./commands/browse.js";
import { defineCheck } from "./commands/check.js";
import { defineEval } from "./commands/eval.js";
import { defineGenerate } from "./commands/generate.js";
import { defineHandOff } from "./commands/hand-off.js";
import { defineReport } from "./commands/report.js";
import { defineTrial } from "./commands/trial.js";

/** Every command and flag. It throws where commander would print an error and exit. */
export function defineProgram(): Command {
  const program = new Command("agar")
    .description("Write, resume, top up and re-check synthetic training corpora.")
    .exitOverride()
    .configureOutput({ outputError() {} });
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
  return program;
}
