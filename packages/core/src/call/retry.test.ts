import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { inJob } from "../base/job.js";
import { ModelError } from "../model/model.js";
import { openCalls } from "./calls.js";
import { callTo, dollarModel, ONE_DOLLAR, range } from "./calls.test-support.js";
import { CallLedger } from "./ledger.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const DOWN = new ModelError("passing", "Cannot connect.", { unreachable: true });
const BROKEN = new ModelError("passing", "HTTP 500");
const THROTTLED = new ModelError("rate-limit", "HTTP 429", { retryAfterMs: 20_000 });
const wait = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Runs 20 calls on a fake clock. The journal is in memory, since a real disk does not follow that clock. */
async function run(serve, traits, signal) {
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const sentAt = [];
  const model = dollarModel(async ({ messages }) => {
    sentAt.push(seconds());
    const error = await serve(seconds(), Number(messages[0].content));
    if (error) throw error;
    await wait(1);
    return ONE_DOLLAR;
  }, traits);
  const ledger = new CallLedger();
  const flushed = Promise.resolve();
  const journal = { append: async (event) => ledger.apply(event, 0), flush: () => flushed };
  const calls = await inJob({ signal }, () => openCalls({ journal, ledger, models: [model] }));
  const asked = Promise.allSettled(range(20).map((owner) => calls.ask(callTo(model, owner))));
  const done = asked.then((outcomes) => ({
    seconds: seconds(),
    sentAt,
    spend: ledger.spend(),
    stop: calls.stopped?.reason,
    givenUp: outcomes.filter(({ reason }) => reason?.kind === "request").length,
  }));
  await vi.runAllTimersAsync();
  return done;
}

test.each([
  ["was never there", DOWN, 0, 10],
  ["has never worked", BROKEN, 0, 45],
  ["dies for good", DOWN, 0.5, 200],
  ["refuses for good", THROTTLED, 0.5, 210],
])("a server that %s stops the job, and costs no call its place", async (_, error, from, withinSeconds) => {
  const result = await run((seconds) => seconds >= from && error);
  expect(result).toMatchObject({ stop: "outage", givenUp: 0 });
  expect(result.seconds).toBeLessThan(withinSeconds);
  expect(result.sentAt.length).toBeLessThan(70);
});

test.each([DOWN, BROKEN, THROTTLED])("two minutes of $message are survived", async (error) => {
  const result = await run((seconds) => seconds > 0.5 && seconds < 120 && error);
  expect(result).toMatchObject({ stop: undefined, givenUp: 0 });
});

test("faults do not stop the job while a slow reply is still to come", async () => {
  const result = await run((seconds, owner) => (owner === 0 ? wait(400) : seconds < 400 && THROTTLED));
  expect(result).toMatchObject({ stop: undefined, givenUp: 0 });
});

test("one call that always fails is given up, and the job goes on", async () => {
  expect(await run((_, owner) => owner === 19 && BROKEN)).toMatchObject({ stop: undefined, givenUp: 1 });
});

test("an interrupt lets calls in flight finish, but cuts off one that never would, and keeps it charged", async () => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 100);
  const result = await run((_, owner) => (owner === 0 ? new Promise(() => {}) : wait(5)), {}, controller.signal);
  expect(result).toMatchObject({ stop: "interrupted", spend: { usd: 7, unknown_usd: 10, reserved_usd: 0 } });
});

test("a refused call waits as long as it is told", async () => {
  const tries = [];
  await run((seconds, owner) => owner === 12 && tries.push(seconds) === 1 && THROTTLED);
  expect(tries[1] - tries[0]).toBeGreaterThanOrEqual(20);
});

test.each([{ requestsPerMinute: 12 }, { tokensPerMinute: 12 * 11 }])("%j spreads calls evenly", async (limit) => {
  const { sentAt } = await run(() => undefined, limit);
  expect(sentAt.map(Math.round)).toEqual(range(20).map((index) => 5 * index));
});
