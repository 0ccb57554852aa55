// Usage: tsx bench/similarity/overlap-recall.ts DATA [REWORDINGS.jsonl]
// A rewording is a row of an IFEval prompt's `line`, a `kind` and the `text`. Those behind the docs' figures are not shipped.
import { join } from "node:path";
import { pick, seededRandom } from "@agar/core/base/random.js";
import { type EvalIndex, openEvalIndex } from "@agar/core/lint/similarity/eval-index.js";
import { withScratch } from "../programs.js";
import { filler, loadData, readJsonl, runAlone, writeJsonl } from "./data.js";

const VENDORS = ["Sablewick", "Calderwick", "Ostrel", "Verrow", "Quillory", "Harrowfen"];

/** About 3,000 tokens. */
const LONG_MESSAGE = 13_000;

/** `line` is the line of the IFEval prompt that `text` was made from. */
interface Planted {
  line: number;
  text: string;
}

/** A flag counts only if it names the planted item. */
async function recall(index: EvalIndex, planted: readonly Planted[]): Promise<string> {
  const found = await index.nearest(planted.map(({ text }) => text));
  const right = found.filter((one, row) => one?.overlaps && one.item.line === planted[row]?.line);
  return `${right.length} of ${planted.length}`;
}

async function flags(index: EvalIndex, texts: readonly string[], kind: "user" | "assistant" = "user"): Promise<object> {
  const found = await index.nearest(texts.map((text) => ({ kind, text })));
  const flagged = found.flatMap((one, row) =>
    one?.overlaps
      ? [`${one.method} ${one.score}: ${texts[row]?.slice(one.span.start, one.span.end)} || ${one.item.text}`]
      : [],
  );
  const medianScore = found.map((one) => one?.score ?? 0).sort((a, b) => a - b)[texts.length >> 1];
  return { rows: texts.length, medianScore, count: flagged.length, flagged };
}

function rewrapped(text: string): string {
  const lines = text
    .replace(/\s+/g, " ")
    .replace(/"/g, "”")
    .replace(/(.{1,38}) /g, "> $1\r\n");
  return `A colleague sent me this task, and I would like your help with it.\n\n${lines.toUpperCase()}\n\nThanks!`;
}

async function measureOverlapRecall(folder: string, rewordingsPath?: string): Promise<object> {
  const data = loadData(folder);
  const random = seededRandom("overlap-recall");
  const dolly = [...data.dollyPrompts, ...data.dollyAnswers];
  const ifeval = await openEvalIndex([data.ifevalPath]);
  const items = data.ifevalPrompts.map((text, row) => ({ line: row + 1, text }));
  const each = (planted: readonly Planted[], change: (text: string) => string): Planted[] =>
    planted.map(({ line, text }) => ({ line, text: change(text) }));
  const half = (): string => filler(dolly, LONG_MESSAGE / 2, random);
  const buried = (text: string): string => `${half()} ${text} ${half()}`;
  const rewordings = rewordingsPath ? readJsonl<Planted & { kind: string }>(rewordingsPath) : [];

  const found: Record<string, string> = {
    copied: await recall(ifeval, items),
    rewrapped: await recall(ifeval, each(items, rewrapped)),
    "added to a dolly prompt": await recall(
      ifeval,
      each(items, (text) => `${pick(data.dollyPrompts, random)} ${text}`),
    ),
    buried: await recall(ifeval, each(items, buried)),
  };
  for (const kind of new Set(rewordings.map((one) => one.kind))) {
    const planted = rewordings.filter((one) => one.kind === kind);
    found[`${kind} rewording`] = await recall(ifeval, planted);
    found[`${kind} rewording, buried`] = await recall(ifeval, each(planted, buried));
  }

  const clean = await withScratch(async (scratch) => {
    const against = (texts: readonly string[], ignore: string[] = []): Promise<EvalIndex> =>
      openEvalIndex(
        [
          writeJsonl(
            join(scratch, "set.jsonl"),
            texts.map((text) => ({ text })),
          ),
        ],
        { ignore },
      );
    const alternate = (texts: readonly string[], parity: number): string[] =>
      texts.filter((_, row) => row % 2 === parity);
    const split = async (texts: readonly string[], ignore?: string[]): Promise<object> =>
      flags(await against(alternate(texts, 0), ignore), alternate(texts, 1));
    return {
      "dolly prompts": await flags(ifeval, data.dollyPrompts),
      "dolly answers": await flags(ifeval, data.dollyAnswers, "assistant"),
      "dolly prompts against bias and trait prompts": await flags(
        await against([...data.biasPrompts, ...data.traitPrompts]),
        data.dollyPrompts,
      ),
      "half of IFEval against the other": await split(data.ifevalPrompts),
      "half of the bias prompts against the other": await split(data.biasPrompts),
      "half of the vendor prompts against the other": await split(data.vendorPrompts),
      "the same, ignoring the vendors": await split(data.vendorPrompts, VENDORS),
    };
  });
  return { found, clean };
}

await runAlone(import.meta.url, measureOverlapRecall);
