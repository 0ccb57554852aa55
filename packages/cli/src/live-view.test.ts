import { expect, onTestFinished, test, vi } from "vitest";
import { openView } from "./live-view.js";

test("in a file, a line is written only when something has changed", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
  });
  const { onProgress } = await openView();
  const spend = { usd: 0, unpriced_calls: 0, max_usd: null };
  for (let second = 0; second < 600; second++) {
    const counts = { accepted: second < 300 ? 0 : 1, planned: 12 };
    const secondsLeft = second < 300 ? undefined : second;
    onProgress({ type: "progress", folder: "run", counts, findings: {}, spend, calls: 3, secondsLeft });
    vi.advanceTimersByTime(1000);
  }
  expect(write.mock.calls.map(([text]) => text)).toEqual([
    "Writing to run\n",
    "0/12 rows · 3 calls · $0.00\n",
    "1/12 rows · 3 calls · $0.00 · about 5 min left\n",
  ]);
});
