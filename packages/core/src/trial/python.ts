import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { AgarError } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import { shortHash } from "../base/hash.js";
import { assertNotInterrupted, currentJob, inform } from "../base/job.js";
import { cacheFolder, packageRoot } from "../base/locations.js";
import { buildFolder } from "../base/partial-files.js";
import { redactor } from "../base/secrets.js";
import { hubCache } from "../hub/settings.js";

export const pythonFile = (name: string): string => join(packageRoot, "python", name);
export const REQUIREMENTS = "requirements.txt";

/** Without these, `datasets` and TRL report each use to Hugging Face. */
export const NO_TELEMETRY = { HF_HUB_DISABLE_TELEMETRY: "1", HF_UPDATE_DOWNLOAD_COUNTS: "0" };

const LINES_KEPT = 12;

interface Exit {
  /** Undefined if it ended well. `missing` is a program that could not start, and `memory` one that ran out. */
  failure: "missing" | "memory" | "error" | undefined;
  /** The end of its errors. */
  said: string;
}

interface Launch {
  cwd?: string;
  env?: Record<string, string>;
  onLine?(line: string, stream: "stdout" | "stderr"): void;
}

/** `exit` rejects only if the job is interrupted. */
export function launch(
  [program = "", ...args]: readonly string[],
  { cwd, env: added, onLine }: Launch = {},
): { child: ChildProcessWithoutNullStreams; exit: Promise<Exit> } {
  const { env, signal } = currentJob();
  const own = { HF_HUB_CACHE: hubCache(env), PYTHONUNBUFFERED: "1", PYTHONUTF8: "1" };
  const child = spawn(program, args, {
    cwd,
    signal,
    env: { ...process.env, ...NO_TELEMETRY, ...env, ...own, ...added },
  });
  const hide = redactor({ ...process.env, ...env });
  const last: string[] = [];
  for (const stream of ["stdout", "stderr"] as const) {
    createInterface(child[stream]).on("line", (given) => {
      const line = hide(given);
      if (stream === "stderr" && line.trim() && last.push(line) > LINES_KEPT) last.shift();
      onLine?.(line, stream);
    });
  }
  // Its exit says what went wrong.
  child.stdin.on("error", () => {});
  child.on("error", (error) => last.push(error.message));
  const exit = new Promise<Exit>((done) => {
    child.on("close", (code, killedBy) => {
      const said = last.join("\n");
      const isMemory = killedBy === "SIGKILL" || /out of memory|MemoryError|can't allocate memory/i.test(said);
      done({ said, failure: code === 0 ? undefined : !child.pid ? "missing" : isMemory ? "memory" : "error" });
    });
  }).then((ended) => {
    assertNotInterrupted();
    return ended;
  });
  return { child, exit };
}

const NAME_ONE = `Or name an interpreter with --python, after: pip install -r ${shellWord(pythonFile(REQUIREMENTS))}`;

function interpreterIn(folder: string): string {
  return join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

async function installCommands(folder: string): Promise<string[][]> {
  const works = async (...command: string[]): Promise<boolean> => !(await launch(command).exit).failure;
  const [python, requirements] = [interpreterIn(folder), pythonFile(REQUIREMENTS)];
  if (await works("uv", "--version")) {
    return [
      ["uv", "venv", "--no-project", "--python", ">=3.11", folder],
      ["uv", "pip", "install", "--compile-bytecode", "--python", python, "-r", requirements],
    ];
  }
  if (await works("python3", "-c", "import sys; assert sys.version_info >= (3, 11)")) {
    return [
      ["python3", "-m", "venv", folder],
      [python, "-m", "pip", "install", "-r", requirements],
    ];
  }
  throw new AgarError("missing-python", {
    problem: "A trial trains with TRL, and the PATH has neither uv nor a python3 of version 3.11 or later.",
    fix: `Install either one. ${NAME_ONE}`,
  });
}

async function install(folder: string, partial: string): Promise<void> {
  const commands = await installCommands(partial);
  inform(`Installing TRL, PEFT and PyTorch (about 6 GB), once, into ${folder}`);
  for (const command of commands) {
    const { failure, said } = await launch(command).exit;
    if (!failure) continue;
    const fix = `Run this again where PyPI can be reached and the disk has room. ${NAME_ONE}`;
    throw new AgarError("missing-python", { problem: `TRL could not be installed:\n${said}`, fix });
  }
}

/** The interpreter that the user names, or that of the pinned environment, which is set up on first use. */
export async function locatePython(given: string | undefined = currentJob().env.AGAR_PYTHON): Promise<string> {
  if (given && existsSync(interpreterIn(given))) return resolve(interpreterIn(given));
  if (given) return /[/\\]/.test(given) ? resolve(given) : given;
  const pins = shortHash(readFileSync(pythonFile(REQUIREMENTS), "utf8"));
  const folder = resolve(cacheFolder("python"), `trl-${process.platform}-${process.arch}-${pins}`);
  if (!existsSync(folder)) await buildFolder(folder, (partial) => install(folder, partial));
  return interpreterIn(folder);
}
