import { fstatSync, type Stats, statSync } from "node:fs";
import { type FileHandle, mkdir, open, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { AgarError, messageOf } from "../base/errors.js";
import { placeFiles, realPath, refuseInputs } from "../store/guard.js";

function statOf(path: string): Stats | undefined {
  try {
    return path === "-" ? fstatSync(0) : statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether writing `path` would change `input`, under any of its names, or add to it if it is a folder. */
function touches(path: string, input: Stats): boolean {
  const own = statOf(path);
  if (own?.ino === input.ino && own.dev === input.dev) return true;
  return dirname(path) !== path && touches(dirname(path), input);
}

/** Refuses outputs, given by flag, that are one another or one of the inputs. */
export function assertSafeOutputs(outputs: Record<string, string | undefined>, inputs: readonly string[]): void {
  const taken = new Set<string>();
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const refuse = (problem: string, fix = "Name another file."): never => {
      throw new AgarError("bad-output", { at: `${flag} ${path}`, problem, fix });
    };
    if (/^-?$|\.(csv|tsv|parquet|gz)$/i.test(path)) refuse("It is written as a plain JSONL file.", "End it in .jsonl.");
    const stats = statOf(path);
    if (stats?.isDirectory()) refuse("This is a folder.");
    if (stats && !stats.isFile()) continue;
    const real = realPath(path);
    if (taken.has(real)) refuse("Both outputs name this file.");
    taken.add(real);
    for (const input of inputs) {
      const read = statOf(input);
      if (read && touches(real, read)) refuse(`This would change ${input}, which is an input.`);
    }
    refuseInputs(path);
  }
}

/** A file of lines that takes its name only once it is whole, so a failed check leaves no half-checked corpus. */
export class Output {
  private lines: string[] = [];

  private constructor(
    private readonly handle: FileHandle,
    private readonly path: string,
    private readonly draft: string | undefined,
  ) {}

  static async open(given: string): Promise<Output> {
    // A device or a pipe cannot be replaced.
    const direct = statOf(given)?.isFile() === false;
    const path = direct ? given : realPath(given);
    const draft = direct ? undefined : join(dirname(path), `.${basename(path)}.${process.pid}.part`);
    try {
      await mkdir(dirname(path), { recursive: true });
      return new Output(await open(draft ?? path, "w"), path, draft);
    } catch (error) {
      const problem = `Cannot write this file: ${messageOf(error)}`;
      throw new AgarError("bad-output", { at: given, problem, fix: "Choose a folder that you may write to." });
    }
  }

  add(line: string): void {
    this.lines.push(line, "\n");
  }

  async flush(): Promise<void> {
    if (this.lines.length > 0) await this.handle.appendFile(this.lines.splice(0).join(""));
  }

  async finish(): Promise<void> {
    await this.flush();
    await this.handle.close();
    if (this.draft) placeFiles([this.draft, this.path]);
  }

  /** Does nothing after `finish`. */
  async discard(): Promise<void> {
    await this.handle.close();
    if (this.draft) await rm(this.draft, { force: true });
  }
}

/** Runs `work` with the file at `path`, and puts it in place once the work is done. */
export async function writeOutput<T>(path: string, work: (output: Output) => Promise<T>): Promise<T> {
  const output = await Output.open(path);
  try {
    const result = await work(output);
    await output.finish();
    return result;
  } finally {
    await output.discard();
  }
}

/** As `writeOutput`, for a file that may not be wanted. */
export function withOutput<T>(path: string | undefined, work: (output?: Output) => Promise<T>): Promise<T> {
  return path === undefined ? work() : writeOutput(path, work);
}
