// Usage: tsx bench/similarity/duplicate-recall.ts DATA
import { seededRandom } from "@agar/core/base/random.js";
import { nearDuplicateRule } from "@agar/core/lint/similarity/near-duplicate.js";
import type { Finding } from "@agar/core/record/finding.js";
import { edited, loadData, runAlone } from "./data.js";

/** Each text's finding, as a linter would reach it: a flagged row is not remembered. */
async function findDuplicates(texts: readonly string[], threshold?: number): Promise<Finding["detail"][]> {
  const rule = nearDuplicateRule({ threshold });
  const prints = await rule.fingerprint(
    texts.map((text, row) => ({ id: `${row}`, labels: {}, fields: [{ kind: "text", path: "text", text }] })),
  );
  return prints.map((print) => {
    const [report] = rule.compare(print);
    if (!report) rule.remember(print);
    return report?.detail;
  });
}

async function measureDuplicateRecall(folder: string, thresholdText?: string): Promise<object> {
  const { ifevalPath: _, ...sets } = loadData(folder);
  const threshold = thresholdText ? Number(thresholdText) : undefined;
  const vocabulary = sets.dollyAnswers.join(" ").split(/\s+/);
  const random = seededRandom("duplicate-recall");
  const figures: Record<string, object> = {};
  for (const [name, all] of Object.entries(sets)) {
    const texts = [...new Set(all)];
    const natural = await findDuplicates(texts, threshold);
    const kept = texts.filter((_, row) => !natural[row]);
    const recall = async (share: number): Promise<number> => {
      const found = await findDuplicates(
        [...kept, ...kept.map((text) => edited(text, share, vocabulary, random))],
        threshold,
      );
      return Math.round((100 * found.filter(Boolean).length) / kept.length);
    };
    figures[name] = {
      rows: texts.length,
      medianWords: texts.map((text) => text.split(/\s+/).length).sort((a, b) => a - b)[texts.length >> 1],
      percentFound: { "one word": await recall(0), "5% of words": await recall(0.05), "10%": await recall(0.1) },
      flaggedCount: texts.length - kept.length,
      flagged: natural.flatMap((detail, row) =>
        detail ? [`${detail.score}: ${texts[row]?.slice(0, 200)} || ${texts[Number(detail.row)]?.slice(0, 200)}`] : [],
      ),
    };
  }
  return figures;
}

await runAlone(import.meta.url, measureDuplicateRecall);
