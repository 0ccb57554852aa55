import { type ChildProcess, spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { increment } from "@agar/core/base/tally.js";
import { type Simulator, type SimulatorOptions, startSimulator } from "@agar/simulator";
import { onTestFinished } from "vitest";

export const TINY = resolve("fixtures/tiny.yaml");

/** A folder that is removed when the test ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "agar-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeScratch(name: string, text: string): string {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

/** A simulator that is closed when the test ends. */
export async function simulate(options: SimulatorOptions = {}): Promise<Simulator> {
  const simulator = await startSimulator(options);
  onTestFinished(() => simulator.close());
  return simulator;
}

export function linesOf(...path: string[]): string[] {
  return readFileSync(join(...path), "utf8")
    .split("\n")
    .slice(0, -1);
}

// biome-ignore lint/suspicious/noExplicitAny: tests reach into rows of every shape
export function rowsOf(...path: string[]): any[] {
  return linesOf(...path).map((line) => JSON.parse(line));
}

export function countBy<T>(items: readonly T[], key: (item: T) => unknown): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const item of items) increment(counts, String(key(item)));
  return counts;
}

interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Starts the built CLI. Await it for its exit, or signal `child`. */
export function agar(
  args: string[],
  options: { env?: Record<string, string>; cwd?: string } = {},
): Promise<Exit> & { child: ChildProcess } {
  const inherited = Object.entries(process.env).filter(([name]) => !/_(API_KEY|BASE_URL)$/.test(name));
  const env = { ...Object.fromEntries(inherited), NO_COLOR: "1", ...options.env };
  const child = spawn(process.execPath, [resolve("dist/cli.js"), ...args], { env, cwd: options.cwd });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const exit = new Promise<Exit>((done) => child.on("close", (code) => done({ code, ...output })));
  return Object.assign(exit, { child });
}

/** A folder as it stands, which is what a kill at this moment would leave. */
export function copyOf(folder: string): string {
  const copy = join(scratch(), "run");
  cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}

export const jsonl = (rows: readonly unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
