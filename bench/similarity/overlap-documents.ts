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

/**
 * Of three documents, one holds a rewording of an eval item, and one a copy with up to half of its words replaced. A
 * flag ends the reading of a document, so those of the last corpus that pass are timed again by themselves.
 */
export const overlapDocuments: Benchmark = ({ data: folder, scale }) =>
  withScratch(async (scratch) => {
    const data = loadData(folder());
    const random = seededRandom("overlap-documents");
    const vocabulary = data.dollyAnswers.join(" ").split(/\s+/);
    const items = [...data.ifevalPrompts, ...data.biasPrompts];
    const rewordings = shuffled(rewordingsOf(data), random);
    let planted = 0;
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
    const table: Table = [];
    /** Returns the documents that the release passes. */
    async function compare(label: string, documents: string[]): Promise<string[]> {
      const corpus = write(`${table.length}`, documents);
      const [ours, flags] = await check(CLI, corpus, `${table.length}-agar`);
      const [theirs, oldFlags] = await check(release, corpus, `${table.length}-release`);
      table.push({
        Documents: `${documents.length}, ${label}`,
        "Agar, CPU s": ours,
        "Release, CPU s": theirs,
        Ratio: theirs / ours,
        "Release flags": oldFlags.size,
        "Of those, Agar flags": [...oldFlags.keys()].filter((line) => flags.has(line)).length,
        "For the same item": [...oldFlags].filter(([line, item]) => flags.get(line) === item).length,
        "Agar flags": flags.size,
      });
      return documents.filter((_, row) => !oldFlags.has(row + 1));
    }
    function documentsFrom(texts: readonly string[], count: number): string[] {
      const supply = endless(texts, vocabulary, random);
      const leakFor = (row: number): string | undefined =>
        row % 3 === 0
          ? rewordings[planted++ % rewordings.length]?.b
          : row % 3 === 1
            ? edited(pick(items, random), random() / 2, vocabulary, random)
            : "";
      return Array.from({ length: count * scale }, (_, row) => documentOf(supply, leakFor(row), random));
    }

    const passages = data.dollyPrompts.flatMap((text) => text.split("\n\n").slice(1));
    await compare("on other topics", documentsFrom([...passages, ...data.dollyAnswers, ...data.vendorAnswers], 240));
    await compare("on the eval's topics", documentsFrom(data.ifevalAnswers, 60));
    const passed = await compare("on the eval's topics", documentsFrom(data.ifevalAnswers, 300));
    await compare("which passed above", passed);
    return table;
  });
