import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Model, type RunOptions, run } from "agar";
import { stringify } from "yaml";
import { scratch, writeScratch } from "./runs.js";

/** A flavor of one row with the role `writer`, and these files beside it. */
export function flavorOf(parts: object, files: Record<string, string> = {}): string {
  const flavor = { name: "test", count: 1, models: { writer: "openai/x" }, ...parts };
  const path = writeScratch("flavor.yaml", stringify(flavor));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dirname(path), name), text);
  return path;
}

export function ask(name: string, prompt: string, more: object = {}): object {
  return { name, model: "writer", prompt, ...more };
}

export function start(flavor: string, model: Model, options: RunOptions = {}): ReturnType<typeof run> {
  return run(flavor, { model, out: join(scratch(), "run"), ...options });
}
