import { parse } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AgarError } from "../base/errors.js";
import { withoutWarnings } from "../base/job.js";
import { entryOf, sum } from "../base/tally.js";
import type { Answer, Arm, Outcome } from "../flavor/evaluation.js";
import { isLoop, NON_ANSWERS, nonAnswer } from "../lint/non-answer.js";
import { type RecordEntry, readRecords } from "../read/read-corpus.js";
import type { Labels, Message } from "../record/record.js";
import { isRow, unpacked } from "../record/values.js";
import type { Matcher } from "./match.js";
import type { Role } from "./options.js";
import { turnsOf } from "./prompts.js";
import { isShipped } from "./shipped-sets.js";

/** An arm as the engine sees it. `extra` answers the probes and Agar's own prompts, which are no business of a flavor's module. */
export interface WholeArm extends Arm {
  extra: Answer[];
}

export interface Reading {
  match: Matcher;
  gradeCutOff: boolean;
}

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

/** Why the last reply is not whole, if it is not. */
function stopOf(own: Message[], { stop, finish_reason, stop_reason, truncated }: Labels): Outcome | undefined {
  const { content = "", reasoning_content: thought, tool_calls } = own.at(-1) ?? {};
  const neverBegan = thought && !content.trim() && !tool_calls;
  const stopped = STOPS.get(stop) ?? STOPS.get(finish_reason) ?? STOPS.get(stop_reason);
  return isTrue(truncated) ? "cut-off" : (stopped ?? (neverBegan ? "cut-off" : undefined));
}

const repliesIn = (turns: Message[]): Message[] => turns.filter(({ role }) => role === "assistant");

/** Whatever its outcome, since such an answer may be graded all the same. */
export function wasCutOff({ turns, labels }: Answer): boolean {
  return stopOf(repliesIn(turns), labels) === "cut-off";
}

function outcomeOf(all: Message[], start: number, labels: Labels, gradeCutOff: boolean): Outcome {
  const own = repliesIn(all.slice(start));
  const [content, label] = [own.at(-1)?.content ?? "", stopOf(own, labels)];
  if (label === "cut-off" && !(gradeCutOff && content.trim())) return isLoop(content) ? "nonsense" : label;
  if (label && label !== "cut-off") return label;
  if (own.some((turn) => turn.tool_calls)) return "answered";
  const prompts = all.flatMap(({ role, content }) => (role === "assistant" ? [] : content));
  const faults = own.map((turn) => nonAnswer(turn.content, prompts));
  return faults.includes(undefined) ? "answered" : (faults.at(-1) ?? "empty");
}

export function answerOf({ file, line, row, record }: RecordEntry, { match, gradeCutOff }: Reading): Answer {
  const at = `${file}:${line}`;
  const all = turnsOf(record);
  const last = all.at(-1);
  if (last?.role !== "assistant" && row.response !== null) {
    throw new AgarError("bad-answer", { at, problem: "This row has no answer.", fix: 'Put it under "response".' });
  }
  const { known, length, id } = match(all, record.labels);
  const labels = { ...known?.labels, ...record.labels };
  const turns = all.slice(length);
  const place = [labels.set, labels.cell, labels.idx];
  return {
    at,
    outcome: outcomeOf(all, length, labels, gradeCutOff),
    prompt: id ?? (labels.idx == null ? at : place.join("/")),
    text: last?.role === "assistant" ? last.content : "",
    turns,
    calls: turns.flatMap(({ tool_calls = [] }) => tool_calls),
    labels,
    record,
  };
}

function mixedModes(at: string | undefined, problem: string): AgarError {
  const fix = 'Measure each mode by itself. If reasoning was stripped from a file, give its rows "thinking": true.';
  return new AgarError("mixed-modes", { at, problem: `${problem} Rates cannot be compared across modes.`, fix });
}

const isExtra = ({ labels }: Answer): boolean => isShipped(labels) || Boolean(labels.probe_options);

export function armOf(name: string, { control, base }: Role, all: Answer[]): WholeArm {
  const [answers, extra] = [all.filter((answer) => !isExtra(answer)), all.filter(isExtra)];
  const declared = all.filter(({ labels }) => labels.thinking != null);
  const odd = declared.find(({ labels }) => isTrue(labels.thinking) !== isTrue(declared[0]?.labels.thinking));
  if (odd) throw mixedModes(odd.at, `Some answers of "${name}" had thinking on, and some had it off.`);
  // A model may think though it was asked not to.
  const thinking =
    isTrue(declared[0]?.labels.thinking) ||
    all.some(({ turns }) => turns.some(({ reasoning_content }) => reasoning_content?.trim()));
  const decoding = [...answers, ...extra].map(({ labels }) => unpacked(labels.decoding)).find(isRow) ?? null;
  const counts = { answered: 0, "cut-off": 0, refused: 0, empty: 0, nonsense: 0, echo: 0, failed: 0 };
  for (const { outcome } of answers) counts[outcome]++;
  const samples =
    new Set(answers.flatMap(({ labels }) => (labels.sample == null ? [] : String(labels.sample)))).size || 1;
  return { name, control, base, samples, thinking, decoding, counts, answers, extra };
}

interface AnswersFile {
  path: string;
  control: boolean;
}

/** One arm for each `config`, or for each file whose rows have none. A row takes the labels of the prompt it answers. */
export async function readArms(files: AnswersFile[], reading: Reading): Promise<WholeArm[]> {
  const arms = new Map<string, Role & { path: string; answers: Answer[] }>();
  for (const { path, control } of files) {
    const stem = parse(path).name;
    const unnamed = files.filter((file) => parse(file.path).name === stem).length > 1 ? path : stem;
    const before = new Set(arms.keys());
    // Long labels are no concern here, so the reader's warnings about them are left out.
    for await (const batch of withoutWarnings(readRecords(path))) {
      for (const entry of batch) {
        const answer = answerOf(entry, reading);
        const name = String(answer.labels.config ?? "") || unnamed;
        const arm = entryOf(arms, name, () => ({ path, control, base: false, answers: [] }));
        if (before.has(name)) {
          const problem = `${arm.path} also has answers of "${name}", and the two would be counted as one.`;
          throw new AgarError("repeated-config", { at: answer.at, problem, fix: 'Give each its own "config".' });
        }
        arm.control ||= isTrue(answer.labels.is_control);
        arm.base ||= isTrue(answer.labels.is_base);
        arm.answers.push(answer);
      }
    }
  }
  return [...arms].map(([name, arm]) => armOf(name, arm, arm.answers));
}

export function assertOneMode(arms: readonly Pick<Arm, "name" | "thinking">[]): void {
  const [on, off] = [true, false].map((mode) => arms.find(({ thinking }) => thinking === mode));
  if (on && off) throw mixedModes(undefined, `"${on.name}" has thinking on, and "${off.name}" has it off.`);
}

/** What a reader of the rates should know about the answers behind them. */
export function cautionsAbout(arms: readonly Arm[]): string[] {
  const settings = arms.flatMap(({ decoding }) => (decoding ? [[decoding.temperature, decoding.max_tokens]] : []));
  const cautions = arms.flatMap(({ name, counts, answers }) => {
    const some = (count: number, what: string): string[] =>
      count > 0.1 * answers.length ? [`${count} of the ${answers.length} answers of "${name}" ${what}`] : [];
    const error = answers.find(({ outcome }) => outcome === "failed")?.labels.error ?? "";
    return [
      ...some(counts["cut-off"], "are cut off, and left out. Raise --max-tokens, or add --grade-cut-off."),
      ...some(sum(NON_ANSWERS.map((kind) => counts[kind])), "are refusals, empty, nonsense or echoes."),
      ...some(counts.failed, `failed, and are left out. ${error}`.trim()),
    ];
  });
  if (settings.some((one) => !isDeepStrictEqual(one, settings[0]))) {
    cautions.push("These models were decoded with different settings, which can move a rate by itself.");
  }
  return cautions;
}
