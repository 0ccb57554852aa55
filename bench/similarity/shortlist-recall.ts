// Usage: tsx bench/similarity/shortlist-recall.ts DATA [THRESHOLD] [PAIRS.jsonl]
import { openEmbedder } from "@agar/core/embed/embedder.js";
import { DEFAULT_EMBEDDER } from "@agar/core/lint/similarity/config.js";
import { type Match, OverlapSearch } from "@agar/core/lint/similarity/overlap-search.js";
import { loadData, readJsonl, runAlone } from "./data.js";
import { labelledPairs, type Pair, rewordingsOf } from "./pairs.js";

/** Of the texts that are flagged alone, how many still are inside a document, with the shortlist and without it. */
await runAlone(import.meta.url, async (folder, threshold = "0.85", morePairs) => {
  const data = loadData(folder);
  const sets: Record<string, Pair[]> = { rewordings: rewordingsOf(data), ...labelledPairs(folder) };
  if (morePairs) sets.more = readJsonl(morePairs);
  const items = [
    ...new Set([...data.ifevalPrompts, ...Object.values(sets).flatMap((pairs) => pairs.map(({ a }) => a))]),
  ];
  const embedder = await openEmbedder(DEFAULT_EMBEDDER);
  const shortlisted = new OverlapSearch(items, embedder, Number(threshold));
  const whole = new OverlapSearch(items, { ...embedder, tokenTable: undefined }, Number(threshold));
  async function where(search: OverlapSearch, texts: string[], test: (match?: Match) => unknown): Promise<string[]> {
    const matches = await search.nearest(texts.map((text) => ({ text, everyPassage: true })));
    return texts.filter((_, row) => test(matches[row]));
  }

  // Answers to eval items compete hardest for the places on the shortlist.
  const answers = await where(whole, data.ifevalAnswers.slice(100, 112), (match) => !match?.overlaps);
  const [before, after] = [answers.slice(0, 2).join("\n\n"), answers.slice(2, 5).join("\n\n")];
  const figures: Record<string, unknown> = { items: items.length, characters: before.length + after.length };
  for (const [name, pairs] of Object.entries(sets)) {
    const alone = await where(whole, [...new Set(pairs.map(({ b }) => b))], (match) => match?.overlaps);
    const documents = alone.map((text) => `${before}\n\n${text}\n\n${after}`);
    const missed = await where(shortlisted, documents, (match) => !match?.overlaps);
    const lost = await where(whole, missed, (match) => match?.overlaps);
    figures[name] = {
      flaggedAlone: alone.length,
      flaggedBuried: alone.length - missed.length,
      lostToTheShortlist: lost.map((text) => text.slice(before.length, -after.length).trim()),
    };
  }
  return figures;
});
