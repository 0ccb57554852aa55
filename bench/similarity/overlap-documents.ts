import { join } from "node:path";
import { pick, type Random, seededRandom, shuffled } from "@agar/core/base/random.js";
import type { Finding } from "@agar/core/record/finding.js";
import type { Benchmark, Table } from "../benchmark.js";
import { CLI, releaseCli, runNode, withScratch } from "../programs.js";
import { coldCache } from "./cold-cache.js";
import { edited, loadData, readJsonl, writeJsonl } from "./data.js";
import { rewordingsOf } from "./pairs.js";

const WORDS = 2000;

/** Each text once, and then with a seventh of its words replaced, so that no cache helps. */
function* endless(texts: readonly string[], vocabulary: readonly string[], random: Random): Generator<string, never> {
  yield* shuffled([...new Set(texts)], random);
  for (;;) yield pick(texts, random).replace(/.+/g, (line) => edited(line, 1 / 7, vocabulary, random));
}

function documentOf(supply: Generator<string, never>, leak: string | undefined, random: Random): string {
  const parts: string[] = [];
  for (let words = 0; words < WORDS; words += parts.at(-1)?.split(/\s+/).length ?? 0) parts.push(supply.next().value);
  if (leak) parts[Math.floor(random() * parts.length)] += ` ${leak}`;
  return parts.join("\n\n");
}

/** Of three documents, one holds a rewording of an eval item, and one a copy with up to half of its words replaced. */
export const overlapDocuments: Benchmark = ({ data: folder, scale }) =>
  withScratch(async (scratch) => {
    const data = loadData(folder());
    const random = seededRandom("overlap-documents");
    const vocabulary = data.dollyAnswers.join(" ").split(/\s+/);
    const items = [...data.ifevalPrompts, ...data.biasPrompts];
    const rewordings = shuffled(rewordingsOf(data), random);
    const write = (name: string, texts: string[]): string =>
      writeJsonl(
        join(scratch, `${name}.jsonl`),
        texts.map((text) => ({ text })),
      );
    const set = write("items", items);

    async function check(cli: string, corpus: string, name: string): Promise<[number, Map<number, unknown>]> {
      const rejects = join(scratch, `${name}-rejects.jsonl`);
      const { cpuSeconds } = await runNode([cli, "check", corpus, "--against", set, "--rejects", rejects], {
        env: await coldCache(join(scratch, `${name}-cache`)),
        okStatuses: [0, 1],
      });
      const flagged = readJsonl<{ line: number; findings: Finding[] }>(rejects);
      return [cpuSeconds, new Map(flagged.map(({ line, findings }) => [line, findings[0]?.detail?.line]))];
    }

    const release = releaseCli();
    await check(release, write("download", ["This run is not timed."]), "download");
    const passages = data.dollyPrompts.flatMap((text) => text.split("\n\n").slice(1));
    const table: Table = [];
    for (const [topics, count, texts] of [
      ["other", 240, [...passages, ...data.dollyAnswers, ...data.vendorAnswers]],
      ["same", 60, data.ifevalAnswers],
    ] as const) {
      const supply = endless(texts, vocabulary, random);
      const leakFor = (row: number): string | undefined =>
        row % 3 === 0
          ? rewordings.pop()?.b
          : row % 3 === 1
            ? edited(pick(items, random), random() / 2, vocabulary, random)
            : "";
      const documents = Array.from({ length: count * scale }, (_, row) => documentOf(supply, leakFor(row), random));
      const corpus = write(topics, documents);
      const [ours, flags] = await check(CLI, corpus, `${topics}-agar`);
      const [theirs, oldFlags] = await check(release, corpus, `${topics}-release`);
      table.push({
        Documents: `${documents.length}, on the ${topics} topics`,
        "Agar, CPU s": ours,
        "Release, CPU s": theirs,
        Ratio: theirs / ours,
        "Release flags": oldFlags.size,
        "Of those, Agar flags": [...oldFlags.keys()].filter((line) => flags.has(line)).length,
        "For the same item": [...oldFlags].filter(([line, item]) => flags.get(line) === item).length,
        "Agar flags": flags.size,
      });
    }
    return table;
  });
