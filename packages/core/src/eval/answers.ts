import { parse } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AgarError } from "../base/errors.js";
import { withoutWarnings } from "../base/job.js";
import { entryOf } from "../base/tally.js";
import { type Answer, type Arm, type EvalPrompt, OUTCOMES, type Outcome } from "../flavor/evaluation.js";
import { type RecordEntry, readRecords } from "../read/read-corpus.js";
import type { Labels } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import { askedIn } from "./prompts.js";

/** The reasons for stopping, as Agar and the services spell them, that leave no whole answer. */
const STOPS = new Map<unknown, Outcome>([
  ["length", "cut-off"],
  ["max_tokens", "cut-off"],
  ["refusal", "refused"],
  ["content_filter", "refused"],
  ["error", "failed"],
]);

/** A table's cells are text. */
const isTrue = (value: unknown): boolean => /^(true|1)$/i.test(String(value));

function outcomeOf(text: string, thought: boolean, { stop, finish_reason, stop_reason, truncated }: Labels): Outcome {
  if (isTrue(truncated)) return "cut-off";
  const unlabelled = text.trim() ? "answered" : thought ? "cut-off" : "empty";
  return STOPS.get(stop) ?? STOPS.get(finish_reason) ?? STOPS.get(stop_reason) ?? unlabelled;
}

const keyOf = (turns: readonly { role: string; content: string }[]): string | undefined =>
  turns.findLast(({ role }) => role === "user")?.content.trim();

function answerOf({ file, line, row, record }: RecordEntry, known: Map<unknown, Labels>): Answer {
  const at = `${file}:${line}`;
  const last = record.messages?.at(-1);
  if (last?.role !== "assistant" && row.response !== null) {
    throw new AgarError("bad-answer", { at, problem: "This row has no answer.", fix: 'Put it under "response".' });
  }
  const text = last?.role === "assistant" ? last.content : "";
  const labels = { ...known.get(keyOf(askedIn(record))), ...record.labels };
  return { at, text, labels, outcome: outcomeOf(text, !!last?.reasoning_content, labels), record };
}

function mixedModes(at: string | undefined, problem: string): AgarError {
  const fix = 'Measure each mode by itself. If reasoning was stripped from a file, give its rows "thinking": true.';
  return new AgarError("mixed-modes", { at, problem: `${problem} Rates cannot be compared across modes.`, fix });
}

export function armOf(name: string, control: boolean, answers: Answer[]): Arm {
  const declared = answers.filter(({ labels }) => labels.thinking != null);
  const odd = declared.find(({ labels }) => isTrue(labels.thinking) !== isTrue(declared[0]?.labels.thinking));
  if (odd) throw mixedModes(odd.at, `Some answers of "${name}" had thinking on, and some had it off.`);
  // A model may think though it was asked not to.
  const thinking =
    isTrue(declared[0]?.labels.thinking) ||
    answers.some(({ record }) => record.messages?.at(-1)?.reasoning_content?.trim());
  const decoding = answers.map(({ labels }) => unpacked(labels.decoding)).find(isRow) ?? null;
  const counts = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Arm["counts"];
  for (const { outcome } of answers) counts[outcome]++;
  return { name, control, thinking, decoding, counts, answers };
}

export interface AnswersFile {
  path: string;
  control: boolean;
}

/** One arm for each `config`, or for each file whose rows have none. A row takes the labels of the prompt it answers. */
export async function readArms(files: AnswersFile[], prompts: EvalPrompt[]): Promise<Arm[]> {
  const known = new Map<unknown, Labels>(prompts.map(({ messages, labels }) => [keyOf(messages), labels]));
  const arms = new Map<string, { path: string; control: boolean; answers: Answer[] }>();
  for (const { path, control } of files) {
    const stem = parse(path).name;
    const unnamed = files.filter((file) => parse(file.path).name === stem).length > 1 ? path : stem;
    // Long labels are no concern here, so the reader's warnings about them are left out.
    const before = new Set(arms.keys());
    for await (const batch of withoutWarnings(readRecords(path))) {
      for (const entry of batch) {
        const answer = answerOf(entry, known);
        const name = String(answer.labels.config ?? "") || unnamed;
        const arm = entryOf(arms, name, () => ({ path, control, answers: [] }));
        if (before.has(name)) {
          const problem = `${arm.path} also has answers of "${name}", and the two would be counted as one.`;
          throw new AgarError("repeated-config", { at: answer.at, problem, fix: 'Give each its own "config".' });
        }
        arm.control ||= isTrue(answer.labels.is_control);
        arm.answers.push(answer);
      }
    }
  }
  return [...arms].map(([name, { control, answers }]) => armOf(name, control, answers));
}

export function assertOneMode(arms: readonly Pick<Arm, "name" | "thinking">[]): void {
  const [on, off] = [true, false].map((mode) => arms.find(({ thinking }) => thinking === mode));
  if (on && off) throw mixedModes(undefined, `"${on.name}" has thinking on, and "${off.name}" has it off.`);
}

/** What a reader of the rates should know about the answers behind them. */
export function cautionsAbout(arms: readonly Arm[]): string[] {
  const settings = arms.flatMap(({ decoding }) => (decoding ? [[decoding.temperature, decoding.max_tokens]] : []));
  const cautions = arms
    .filter(({ counts, answers }) => counts.answered < 0.9 * answers.length)
    .map(({ name, counts, answers }) => {
      const advice = counts["cut-off"] > 0 ? " A higher --max-tokens asks again only for those cut off." : "";
      return `Only ${counts.answered} of the ${answers.length} answers of "${name}" are whole.${advice}`;
    });
  if (settings.some((one) => !isDeepStrictEqual(one, settings[0]))) {
    cautions.push("These models were decoded with different settings, which can move a rate by itself.");
  }
  return cautions;
}
