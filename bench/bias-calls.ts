import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type SimulatedRequest, startSimulator } from "@agar/simulator";
import { sum } from "agar/kit";
import { SPECIMENS, split } from "../flavors/biases/specimens.test-support.js";
import { PASS, scriptFor } from "../test/support/script.js";
import type { Benchmark, Table } from "./benchmark.js";
import { CLI, releaseCli, runNode, withScratch } from "./programs.js";

const ROWS = 8;
const BIAS = "css-px";

/** Makes no slip, so that no call is a retry. */
function flawlessReply({ messages }: SimulatedRequest): string {
  const { text, isJudge, read, words } = scriptFor(messages);
  if (isJudge) return PASS;
  const length = Number(read(/Write (\d+)\.$/m));
  if (length)
    return JSON.stringify({ items: Array.from({ length }, () => ({ message: `CSS for the ${words(14)}.` })) });
  const [shown, plain] = SPECIMENS[BIAS] as [string, string];
  return text.slice(text.lastIndexOf("code included")).includes(split.biases[BIAS]?.habit as string) ? shown : plain;
}

function countCalls(cli: string): Promise<Table[number]> {
  return withScratch(async (folder) => {
    const [splitFile, out] = [join(folder, "split.yaml"), join(folder, "run")];
    await writeFile(splitFile, `held_in: [${BIAS}]\nheld_out: [call-911]`);
    const settings = [`data.split=${splitFile}`, "buckets.restraint=0"].flatMap((setting) => ["--set", setting]);
    const simulator = await startSimulator({ reply: flawlessReply });
    await runNode(
      [cli, "run", "bias-chats", "--count", `${ROWS}`, "--model", "vllm/writer", "--out", out, ...settings],
      {
        env: simulator.env,
      },
    ).finally(() => simulator.close());
    const { usage } = JSON.parse(await readFile(join(out, "manifest.json"), "utf8"));
    const perRow = (stages: RegExp): number =>
      sum(Object.keys(usage).map((stage) => (stages.test(stage) ? usage[stage].calls : 0))) / ROWS;
    return {
      Replies: perRow(/^(reply|plain)$/),
      Verdicts: perRow(/^judge:/),
      "Lists of requests": perRow(/^request$/),
    };
  });
}

/** Calls for each biased row of bias-chats, with its pair. */
export const biasCalls: Benchmark = async () => [
  { Tool: "Agar", ...(await countCalls(CLI)) },
  { Tool: "d35d7ab", ...(await countCalls(releaseCli())) },
];
