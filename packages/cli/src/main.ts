#!/usr/bin/env node
import { CommanderError } from "commander";
import { printNotice } from "./notices.js";
import { EXIT, printError } from "./output.js";
import { defineProgram } from "./program.js";

/** The real environment wins. */
async function loadDotEnv(): Promise<void> {
  const { readDotEnv } = await import("agar");
  for (const [name, value] of Object.entries(readDotEnv({ onNotice: printNotice }))) process.env[name] ??= value;
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await defineProgram().hook("preAction", loadDotEnv).parseAsync();
} catch (error) {
  const showedHelp = error instanceof CommanderError && error.code.startsWith("commander.help");
  if (showedHelp) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  else process.exitCode = printError(error, process.argv.includes("--json"));
}
