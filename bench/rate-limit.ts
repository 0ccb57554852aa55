// How well Agar uses a rate limit that it is not told about.
import { setTimeout as sleep } from "node:timers/promises";
import { openJournalledCalls } from "@agar/core/call/standalone.js";
import { openModel } from "@agar/core/standalone.js";
import { type SimulatorOptions, startSimulator } from "@agar/simulator";
import pLimit from "p-limit";
import type { Benchmark, Table } from "./benchmark.js";
import { withScratch } from "./programs.js";

interface Case {
  name: string;
  model: string;
  rateLimit: NonNullable<SimulatorOptions["rateLimit"]>;
  /** Calls a second that the limit allows. */
  perSecond: number;
  medianMs: number;
}

const SECONDS_PER_CASE = 60;
const SIGMA = 0.5;
const OPENAI = "openai/gpt-4.1-mini";
// The prompt is 100 tokens to the simulator, and OpenAI counts the cap too.
const REQUEST = { messages: [{ role: "user" as const, content: "word ".repeat(80) }], maxTokens: 400 };
const TOKENS_PER_CALL = 500;

function byRequests(perSecond: number, medianMs: number, model = OPENAI): Case {
  const requestsPerMinute = 60 * perSecond;
  return { name: `${requestsPerMinute} requests/min`, model, rateLimit: { requestsPerMinute }, perSecond, medianMs };
}

const CASES: Case[] = [
  byRequests(5, 200),
  byRequests(5, 2000),
  byRequests(20, 0),
  byRequests(20, 200),
  byRequests(20, 1000),
  byRequests(20, 200, "anthropic/claude-haiku-4-5"),
  byRequests(20, 200, "openrouter/openai/gpt-4.1-mini"),
  byRequests(100, 200),
  {
    name: "600,000 tokens/min",
    model: OPENAI,
    rateLimit: { tokensPerMinute: 600_000 },
    perSecond: 600_000 / 60 / TOKENS_PER_CALL,
    medianMs: 200,
  },
  { name: "8 in flight", model: OPENAI, rateLimit: { concurrent: 8 }, perSecond: 8 / 0.5, medianMs: 450 },
];

async function measure(
  { name, model: modelName, rateLimit, perSecond, medianMs }: Case,
  headers: boolean,
  seconds: number,
  folder: string,
): Promise<Table[number]> {
  const servedAt: number[] = [];
  const simulator = await startSimulator({
    rateLimit: { ...rateLimit, headers },
    latencyMs: { median: medianMs, sigma: SIGMA },
    record: false,
    reply: () => void servedAt.push(performance.now()),
  });
  const model = await openModel({ name: modelName }, { env: simulator.env });
  const calls = await openJournalledCalls(folder, { models: [model], concurrency: 64 });
  const owners = Array.from({ length: seconds * perSecond }, (_, index) => String(index));
  await pLimit(calls.window).map(owners, (owner) =>
    calls.ask({ owner, stage: "bench", attempt: 1, model, request: REQUEST }),
  );
  await calls.close();
  await Promise.all([model.close(), simulator.close()]);

  const { served, requests, rateLimited, latencySumMs } = simulator.stats;
  const elapsedMs = (servedAt.at(-1) as number) - (servedAt[0] as number);
  // A bucket starts with a second's allowance in it, which counts as part of the limit.
  const used = rateLimit.concurrent
    ? (latencySumMs * (1 - rateLimit.concurrent / served)) / elapsedMs / rateLimit.concurrent
    : served / (perSecond * (1 + elapsedMs / 1000));
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  return {
    Limit: name,
    Service: modelName.split("/")[0],
    "Median latency": `${medianMs} ms`,
    Headers: headers ? "yes" : "no",
    Calls: served,
    "Limit used": percent(used),
    Refused: percent(rateLimited / requests),
  };
}

/** The cases mostly wait, so they share the process. They start a second apart, since starting is busy. */
export const rateLimit: Benchmark = ({ scale }) => {
  const oneAtATime = pLimit(1);
  const cases = CASES.flatMap((each) => [true, false].map((headers) => ({ each, headers })));
  return pLimit(10).map(cases, async ({ each, headers }) => {
    await oneAtATime(() => sleep(1000));
    return withScratch((folder) => measure(each, headers, SECONDS_PER_CASE * scale, folder));
  });
};
