import { statSync } from "node:fs";
import { parseEnv } from "node:util";
import type { Env } from "../base/env.js";
import { type ContextOptions, contextOf } from "../base/job.js";
import { readText } from "../base/yaml-file.js";
import { isRunFolder } from "../store/run-folder.js";

/** The variables in the working directory's `.env`, if it has one. */
export function readDotEnv(options: Pick<ContextOptions, "onNotice"> = {}): Env {
  // A folder of this name is most likely a Python environment.
  if (statSync(".env", { throwIfNoEntry: false })?.isDirectory() !== false) return {};
  // A run's author could name the hosts that get the user's keys.
  if (!isRunFolder(".") && !isRunFolder("..")) return Object.fromEntries(Object.entries(parseEnv(readText(".env"))));
  contextOf(options).notify({ type: "warning", message: "This .env is not read, since it lies in a run folder." });
  return {};
}
