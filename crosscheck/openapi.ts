// Checks what passes between Agar and the simulated OpenAI against OpenAI's own OpenAPI document.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "@agar/core/base/locations.js";
import { increment } from "@agar/core/base/tally.js";
import { type SimulatorOptions, startSimulator } from "@agar/simulator";
import { run } from "agar";
import { runShipped, SHIPPED_FLAVORS, servicesFor } from "../test/support/shipped-runs.js";
import { type Json, OpenApi } from "./openapi-spec.js";
import { type Exchange, startWiretap } from "./wiretap.js";

const [specPath] = process.argv.slice(2);
if (!specPath) {
  console.error("usage: crosscheck/run openapi SPEC.json (from github.com/openai/openai-openapi)");
  process.exit(2);
}
const spec = new OpenApi(JSON.parse(readFileSync(specPath, "utf8")));
const TINY = join(packageRoot, "fixtures/tiny.yaml");
const scratch = mkdtempSync(join(tmpdir(), "agar-openapi-"));
const checked: Record<string, number> = {};
const problems = new Set<string>();

function note(what: string, found: string[]): void {
  increment(checked, what);
  for (const problem of found) problems.add(`${what}: ${problem}`);
}

function checkCall(kind: string, method: string, path: string, sent: unknown): void {
  note(`${kind} ${method} ${spec.routeOf(path)}`, spec.requestProblems(method, path, sent));
}

function checkReply(kind: string, method: string, path: string, status: number, body: unknown): void {
  note(`${kind} ${status} ${method} ${spec.routeOf(path)}`, spec.replyProblems(method, path, status, body));
}

// The document describes a batch's lines only in prose, so their bodies are checked as the calls that they stand for.
function checkExchange({ method, path, sent, file, status, received }: Exchange): void {
  const linesOf = (text: string): Json[] => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  if (sent) checkCall("request", method, path, sent);
  for (const line of linesOf(file ?? "")) {
    checkCall("batch line", line.method, line.url, line.body);
  }
  const isResultFile = path.endsWith("/content");
  if (!isResultFile) checkReply("reply", method, path, status, JSON.parse(received));
  for (const { response } of isResultFile ? linesOf(received) : []) {
    if (response) checkReply("batch result", "POST", "/v1/chat/completions", response.status_code, response.body);
  }
}

type Job = (env: Record<string, string>, out: string) => Promise<{ status: string }>;

async function watch(name: string, options: SimulatorOptions, job: Job): Promise<void> {
  const simulator = await startSimulator(options);
  const wiretap = await startWiretap(simulator.url);
  try {
    const { status } = await job({ ...simulator.env, OPENAI_BASE_URL: `${wiretap.url}/v1` }, join(scratch, name));
    if (status !== "complete" || wiretap.exchanges.length === 0) problems.add(`${name}: the run did not go through`);
    wiretap.exchanges.forEach(checkExchange);
  } finally {
    await Promise.all([wiretap.close(), simulator.close()]);
  }
}

try {
  for (const batch of [false, true]) {
    for (const flavor of SHIPPED_FLAVORS) {
      await watch(`${flavor}-${batch}`, servicesFor(flavor), (env, out) =>
        runShipped(flavor, env, { out, batch, presets: ["openai"] }),
      );
    }
    // The simulator's other faults break the protocol on purpose.
    const faults = { "rate-limit": 0.1, "server-error": 0.1, refusal: 0.1, "content-filter": 0.1, truncated: 0.1 };
    await watch(`faults-${batch}`, { faults, batch: { expireRate: 0.1 } }, (env, out) =>
      run(TINY, { env, out, batch, count: 20, model: "openai/gpt-6-luna" }),
    );
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

for (const [what, count] of Object.entries(checked).sort()) console.log(`${String(count).padStart(6)}  ${what}`);
console.log(problems.size === 0 ? "No mismatch." : [...problems].join("\n"));
process.exitCode = problems.size === 0 ? 0 : 1;
