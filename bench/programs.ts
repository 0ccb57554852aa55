import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { packageRoot } from "@agar/core/base/locations.js";
import { buildSync } from "esbuild";

export const CLI = join(packageRoot, "dist/cli.js");
const PEERS = process.env.AGAR_BENCH_PEERS ?? join(packageRoot, "bench/peers/.venv");

/** A built clone of the release that Agar is measured against. */
export function releaseFolder(): string {
  const folder = process.env.AGAR_BENCH_RELEASE;
  if (folder) return folder;
  throw new Error("This benchmark needs AGAR_BENCH_RELEASE: a clone of d35d7ab, installed and built.");
}

export const releaseCli = (): string => join(releaseFolder(), "dist/cli.js");

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  NEMO_TELEMETRY_ENABLED: "false",
  ORT_DISABLE_TELEMETRY: "1",
  TELEMETRY_ENABLED: "false",
};

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error("\\n" + JSON.stringify(process.resourceUsage())))`;

export interface ProgramOptions {
  env?: NodeJS.ProcessEnv;
  /** Null stands for a kill. */
  okStatuses?: (number | null)[];
  /** `kill -9` for the program and all that it has started. */
  kill?: AbortSignal;
}

interface Finished {
  /** From the start of the process to its end. */
  seconds: number;
  stdout: string;
  stderr: string;
}

export async function runProgram(
  [program, ...args]: string[],
  { env, okStatuses = [0], kill }: ProgramOptions = {},
): Promise<Finished> {
  const started = performance.now();
  const child = spawn(program as string, args, {
    env: { ...process.env, ...NO_TELEMETRY, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: kill !== undefined,
  });
  const killGroup = (): boolean => process.kill(-(child.pid as number), "SIGKILL");
  if (kill) process.on("exit", killGroup);
  kill?.addEventListener("abort", killGroup);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  process.off("exit", killGroup);
  if (okStatuses.includes(status)) return { seconds: (performance.now() - started) / 1000, stdout, stderr };
  throw new Error(`${program} ${args.join(" ")} ended with ${status}:\n${(stdout + stderr).slice(-4000)}`);
}

export function lastJson<T>(output: string): T {
  return JSON.parse(output.trim().split("\n").at(-1) as string);
}

export interface NodeRun extends Finished {
  peakMb: number;
  /** On all of its threads. */
  cpuSeconds: number;
}

export async function runNode(args: string[], options?: ProgramOptions): Promise<NodeRun> {
  const finished = await runProgram([process.execPath, "--import", REPORT_USAGE, ...args], options);
  const { maxRSS, userCPUTime, systemCPUTime } = lastJson<NodeJS.ResourceUsage>(finished.stderr);
  return { ...finished, peakMb: (maxRSS * 1024) / 1e6, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

/** `agar check`, which ends with 1 when it finds something. */
export function runCheck(args: string[], env?: NodeJS.ProcessEnv): Promise<NodeRun> {
  return runNode([CLI, "check", ...args], { env, okStatuses: [0, 1] });
}

/** A program under bench/ as plain JavaScript, so that tsx is no part of its time. Its "agar" is that built in `root`. */
export function compiled(source: string, root = packageRoot): string {
  const outfile = join(packageRoot, "node_modules/.cache/agar-bench", basename(root), `${source}.mjs`);
  const library = join(root, "dist/index.js");
  buildSync({
    entryPoints: [join(packageRoot, "bench", source)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    alias: { agar: library },
    external: [library, "openai", "undici"],
  });
  return outfile;
}

/** Where a peer's packages are. Each has a virtual environment, named after its file in bench/peers/requirements. */
export function packagesOf(peer: string): string {
  const lib = join(PEERS, peer, "lib");
  if (!existsSync(lib)) throw new Error(`${peer} is not installed in ${PEERS}. Run bench/peers/install ${peer}`);
  return join(lib, readdirSync(lib)[0] as string, "site-packages");
}

/** Such as "datatrove 0.10.1". */
export function versioned(peer: string, name = peer): string {
  const prefix = `${name.replaceAll("-", "_")}-`;
  const record = readdirSync(packagesOf(peer)).find((file) => file.startsWith(prefix) && file.endsWith(".dist-info"));
  return `${name} ${record?.slice(prefix.length, -".dist-info".length)}`;
}

export function peerCommand(peer: string, script: string, args: string[]): string[] {
  return [join(packagesOf(peer), "../../../bin/python"), join(packageRoot, "bench/peers", script), ...args];
}

/** A driver in bench/peers whose last line of output is JSON. */
export async function runPeer<T>(peer: string, script: string, args: string[]): Promise<T & { seconds: number }> {
  const { seconds, stdout } = await runProgram(peerCommand(peer, script, args));
  return { ...lastJson<T>(stdout), seconds };
}

export async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "agar-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
