import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type PublicData, readJsonl } from "./data.js";

export interface Pair {
  a: string;
  b: string;
  isSame: boolean;
}

/** People scored each pair from 0 to 5. From 4 it is "mostly equivalent", and up to 3 "important information differs". */
function stsPairs(folder: string, year: string, name: string): Pair[] {
  const lines = (kind: string, file: string): string[] =>
    readFileSync(join(folder, "sts", kind, year, "test", file), "utf8")
      .trim()
      .split("\n");
  const scores = lines("goldstandards", `STS.gs.${name}.txt`).map(Number);
  return lines("datasets", `STS.input.${name}.txt`).flatMap((line, index) => {
    const [[a = "", b = ""], score = 0] = [line.trim().split("\t"), scores[index]];
    return score > 3 && score < 4 ? [] : [{ a, b, isSame: score >= 4 }];
  });
}

/** The score was fitted to the other half. */
function questionPairs(folder: string): Pair[] {
  return readJsonl<{ a: string; b: string; same_answer: boolean }>(join(folder, "fow-cache/pairs.jsonl"))
    .filter((_, index) => index % 2 === 1)
    .map(({ a, b, same_answer }) => ({ a, b, isSame: same_answer }));
}

/** The labelled sets that the folder holds. */
export function labelledPairs(folder: string): Record<string, Pair[]> {
  return {
    ...(existsSync(join(folder, "fow-cache")) && { questions: questionPairs(folder) }),
    ...(existsSync(join(folder, "sts")) && {
      captions: stsPairs(folder, "semeval-2012", "MSRvid"),
      news: stsPairs(folder, "semeval-2012", "MSRpar"),
      headlines: stsPairs(folder, "sts-2013", "headlines"),
    }),
  };
}

/** Of IFEval's and the bias prompts. They are model-written, and no limit was set by them. */
export function rewordingsOf(data: PublicData): Pair[] {
  const sets = { ifeval: data.ifevalPrompts, bias: data.biasPrompts };
  return readJsonl<{ set: keyof typeof sets; line: number; texts: string[] }>(
    join(import.meta.dirname, "rewordings.jsonl"),
  ).flatMap(({ set, line, texts }) => texts.map((b) => ({ a: sets[set][line - 1] as string, b, isSame: true })));
}
