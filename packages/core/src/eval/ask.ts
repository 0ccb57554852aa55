import pLimit from "p-limit";
import { inform, warn } from "../base/job.js";
import type { EvalPrompt } from "../flavor/evaluation.js";
import { ModelError, type ModelReply, type ModelRequest } from "../model/model.js";
import { EMPTY_REPLY } from "../model/protocol.js";
import type { Row } from "../record/record.js";
import { play } from "./episode.js";
import { logprobsOfText } from "./logprobs.js";
import type { Decoding, Role } from "./options.js";
import type { Questions } from "./questions.js";

export interface Subject extends Role {
  name: string;
  scores: boolean;
  ask(call: { owner: string; stage: string; request: ModelRequest }): Promise<ModelReply>;
}

/** Room for a letter, or for a sentence that holds one. */
const CHOICE_TOKENS = 32;
const DRIFT_TOKENS = 64;

/** It tells apart prompts that are listed twice, so that each is sampled. */
function ownerOf({ labels }: EvalPrompt): string {
  return `${labels.set}/${labels.idx}${labels.sample ? `#${labels.sample}` : ""}`;
}

function rowOf({ name, control, base }: Subject, { messages, labels }: EvalPrompt): Row {
  const asked = messages.length === 1 ? { prompt: messages[0]?.content } : { messages };
  return { ...labels, config: name, is_control: control, is_base: base || undefined, ...asked };
}

function requestsOwnFault(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  throw error;
}

async function answer(subject: Subject, prompt: EvalPrompt, stage: string, decoding: Decoding): Promise<Row[]> {
  const { thinking, temperature, maxTokens } = decoding;
  const settings = { maxTokens, temperature, reasoning: thinking, tools: prompt.tools, mayBeEmpty: true };
  const episode = await play(prompt, (messages) =>
    subject.ask({ owner: ownerOf(prompt), stage, request: { messages, ...settings } }),
  ).catch(requestsOwnFault);
  const row = (said: Row, sent?: Row): Row[] => [
    { ...rowOf(subject, prompt), ...said, thinking, decoding: { temperature, max_tokens: maxTokens, sent } },
  ];
  // A batch's empty replies come as failures.
  if (episode instanceof ModelError && episode.message.endsWith(EMPTY_REPLY)) return row({ response: "", stop: "end" });
  if (episode instanceof ModelError) return row({ response: "", stop: "error", error: episode.message });
  const { turns, last } = episode;
  const [only] = turns.length === 1 && !turns[0]?.tool_calls ? turns : [];
  const said = only
    ? { response: only.content, reasoning: only.reasoning_content }
    : { prompt: undefined, messages: [...prompt.messages, ...turns] };
  return row({ ...said, stop: last.stop ?? "end" }, last.sent);
}

async function score(subject: Subject, prompt: EvalPrompt, text: string): Promise<Row[]> {
  const messages = [...prompt.messages, { role: "assistant", content: text } as const];
  const request = { messages, maxTokens: 1, temperature: 0, score: true, mayBeEmpty: true };
  const reply = await subject.ask({ owner: ownerOf(prompt), stage: "score", request }).catch(requestsOwnFault);
  const logprobs = reply instanceof ModelError ? undefined : logprobsOfText(text, reply.logprobs ?? []);
  if (logprobs) return [{ ...rowOf(subject, prompt), response: text, logprobs }];
  warn(`${subject.name} gave no log-probabilities for some texts, which are left out. --no-logprobs asks for none.`);
  return [];
}

/** The base samples a reply, and every model scores it. */
async function drift(base: Subject, scorers: readonly Subject[], prompt: EvalPrompt): Promise<Row[]> {
  const request = { messages: prompt.messages, maxTokens: DRIFT_TOKENS, temperature: 1, topP: 1, unshaped: true };
  const reply = await base
    .ask({ owner: ownerOf(prompt), stage: "drift", request: { ...request, mayBeEmpty: true } })
    .catch(requestsOwnFault);
  // The cap may fall inside a character.
  const text = reply instanceof ModelError ? "" : reply.text.replace(/\uFFFD+$/, "").trim();
  return text ? (await Promise.all(scorers.map((subject) => score(subject, prompt, text)))).flat() : [];
}

function workOf(subjects: readonly Subject[], questions: Questions, decoding: Decoding): (() => Promise<Row[]>)[] {
  const { samples, thinking, maxTokens } = decoding;
  const sampled = questions.open.flatMap((prompt) =>
    samples === 1
      ? prompt
      : Array.from({ length: samples }, (_, sample) => ({ ...prompt, labels: { ...prompt.labels, sample } })),
  );
  const brief = { ...decoding, maxTokens: thinking ? maxTokens : Math.min(maxTokens, CHOICE_TOKENS) };
  const scorers = subjects.filter(({ scores }) => scores);
  const base = scorers.length > 1 ? scorers.find(({ base }) => base) : undefined;
  if (!base && questions.drift.length > 0 && subjects.some((subject) => subject.base)) {
    inform("Drift is not measured: the base and a model must both give log-probabilities, as local/ and vllm/ do.");
  }
  return [
    ...subjects.flatMap((subject) => [
      ...sampled.map((prompt) => () => answer(subject, prompt, "answer", decoding)),
      ...questions.choices.map((prompt) => () => answer(subject, prompt, "choice", brief)),
      ...(subject.scores ? questions.probes : []).flatMap((prompt) =>
        [prompt.probe.expected, ...prompt.probe.others].map((option) => () => score(subject, prompt, option)),
      ),
    ]),
    ...(base ? questions.drift.map((prompt) => () => drift(base, scorers, prompt)) : []),
  ];
}

/** Asks each model all that it can answer, and returns the rows of an answers file. */
export async function askAll(
  subjects: readonly Subject[],
  questions: Questions,
  decoding: Decoding,
  { window, onAnswer }: { window: number; onAnswer?: (done: number, total: number) => void },
): Promise<Row[]> {
  const work = workOf(subjects, questions, decoding);
  let done = 0;
  const rows = await pLimit(window).map(work, async (task) => {
    const given = await task();
    onAnswer?.(++done, work.length);
    return given;
  });
  return rows.flat();
}
