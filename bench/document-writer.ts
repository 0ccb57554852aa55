import { readFileSync } from "node:fs";
import { pick, seededRandom } from "@agar/core/base/random.js";
import type { Model } from "agar";

/** The share of a draft's sentences that its revision keeps. In 0.1.0's recorded pilot, 78% of a revision was the draft's. */
const KEPT_SHARE = 0.75;

/** Answers the stages of `bias-anchors` from a file of real sentences. In a first run, none comes twice until all are used. */
export function documentWriter(file: string, isFirstRun: boolean): Model["generate"] {
  const sentences = readFileSync(file, "utf8").split("\n");
  const random = seededRandom("documents", String(isFirstRun));
  let used = isFirstRun ? 0 : sentences.length;
  const sentence = (): string => sentences[used++] ?? pick(sentences, random);
  const write = (words: number): string => {
    const lines: string[] = [];
    for (let left = words; left > 0; left -= (lines.at(-1) as string).split(" ").length) lines.push(sentence());
    return lines.join("\n");
  };
  function answer(prompt: string): string {
    const [, draft] = /<draft>\n(.*)\n<\/draft>/s.exec(prompt) ?? [];
    const revised = draft?.split("\n").map((line) => (random() < KEPT_SHARE ? line : sentence()));
    if (revised) return `<document>\n${revised.join("\n")}\n</document>`;
    if (prompt.startsWith("You are checking")) return JSON.stringify({ reason: sentence(), pass: true });
    const [, words] = /Length: (\d+) words/.exec(prompt) ?? [];
    if (words) return write(Number(words));
    const isIdea = prompt.includes("The kind of document:");
    return Array.from({ length: isIdea ? 2 : 8 }, () => write(isIdea ? 40 : 1).replaceAll("\n", " ")).join("\n");
  }
  return async ({ messages }) => ({ text: answer(messages.at(-1)?.content ?? "") });
}
