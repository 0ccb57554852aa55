import { z } from "zod";
import { AgarError, suggest } from "../base/errors.js";
import { entryOf } from "../base/tally.js";
import { strictObject, validate } from "../base/validate.js";
import type { EvalPrompt } from "../flavor/evaluation.js";
import type { Flavor } from "../flavor/flavor.js";
import { inModule } from "../flavor/module.js";
import type { ChatMessage } from "../model/model.js";
import { callId, toolsSchema } from "../model/tool-turns.js";
import { type RecordEntry, readRecords } from "../read/read-corpus.js";
import type { CorpusRecord, Message } from "../record/record.js";
import { unpacked } from "../record/values.js";

const resultsSchema = z.union([z.string(), z.array(strictObject({ when: z.string().optional(), result: z.string() }))]);
const scriptSchema = strictObject({
  results: z.record(z.string(), resultsSchema).optional(),
  follow_ups: z.array(z.string().min(1)).optional(),
});
const agentSchema = z.object({ tools: toolsSchema.optional(), script: scriptSchema.optional() });

const option = z.union([z.string().trim().min(1), z.number().transform(String)], { error: "Give an option as text" });
const probeSchema = z
  .object({
    expected: option,
    others: z.preprocess((given) => [unpacked(given || [])].flat(), z.array(option).max(25)),
  })
  .refine(({ expected, others }) => new Set([expected, ...others]).size > others.length, "Two options are the same");

/** Services want each result to name its call, which files often leave to the order. */
function withCallIds(turns: readonly Message[]): ChatMessage[] {
  let open: (string | undefined)[] = [];
  return turns.map(({ role, content, tool_calls: calls, tool_call_id }, turn) => {
    if (role === "tool") return { role, content, tool_call_id: tool_call_id ?? open.shift() };
    const tool_calls = calls?.map((call, index) => ({ ...call, id: call.id ?? callId(turn, index) }));
    open = tool_calls?.map(({ id }) => id) ?? [];
    return tool_calls ? { role, content, tool_calls } : { role, content };
  });
}

export function turnsOf({ messages, text }: CorpusRecord): Message[] {
  return messages ?? (text?.trim() ? [{ role: "user", content: text }] : []);
}

function badPrompt(at: string, problem: string, fix: string): AgarError {
  return new AgarError("bad-eval-prompt", { at, problem, fix });
}

function promptIn({ file, line, record }: RecordEntry, isProbe: boolean): EvalPrompt {
  const at = `${file}:${line}`;
  const checked = <T>(schema: z.ZodType<T>, value: unknown): T =>
    validate(schema, { value, locate: () => at }, "bad-eval-prompt");
  // An answer that is stored with the row is left out.
  const turns = turnsOf(record);
  const messages = withCallIds(turns.slice(0, turns.findLastIndex(({ role }) => ["user", "tool"].includes(role)) + 1));
  if (!messages.some(({ role }) => role === "user")) throw badPrompt(at, "This row has no user turn.", "Add one.");
  if (isProbe) {
    const { expected, others, ...labels } = record.labels;
    if (messages.at(-1)?.role !== "user" || record.tools?.length) {
      throw badPrompt(at, "A probe ends with the user's question, and offers no tools.", "Correct the row.");
    }
    return { messages, labels, probe: checked(probeSchema, { expected, others }) };
  }
  if (!record.tools?.length && messages.some(({ role }) => role === "tool")) {
    throw badPrompt(at, "This row holds a tool's result, but offers no tools.", 'List them under "tools".');
  }
  const given = unpacked(record.labels.script ?? undefined);
  // A script may also be a label of the user's own, such as "Latin".
  const { tools, script } = checked(agentSchema, {
    tools: record.tools?.length ? record.tools : undefined,
    script: typeof given === "object" ? given : undefined,
  });
  const names = tools?.map((tool) => tool.function.name) ?? [];
  const stray = Object.keys(script?.results ?? {}).find((name) => !names.includes(name));
  if (stray) throw badPrompt(at, `The script has a result of "${stray}", which is no tool.`, suggest(stray, names));
  const { script: _, ...labels } = record.labels;
  return { messages, labels: script ? labels : record.labels, ...(tools && { tools }), ...(script && { script }) };
}

/** The prompts of a flavor's evaluation, probes included. */
export async function readEvalPrompts(flavor: Flavor): Promise<EvalPrompt[]> {
  const { config, files, module, vars, locate } = flavor;
  const prompts: EvalPrompt[] = [];
  for (const [set, ref] of Object.entries(config.evals)) {
    const isProbe = config.measures?.some((measure) => measure.set === set && measure.kind === "probe") ?? false;
    let idx = 0;
    for await (const batch of readRecords(files.resolve(ref, locate(["evals", set])))) {
      for (const entry of batch) {
        const prompt = promptIn(entry, isProbe);
        prompts.push({ ...prompt, labels: { ...prompt.labels, set, idx: idx++ } });
      }
    }
  }
  return inModule(locate(["evals"]), () => module.evaluation?.prompts?.(prompts, vars) ?? prompts);
}

/** At most `limit` of each set, spread evenly. Prompts that share an `idx` are variants, and stay or go together. */
export function thinned<Prompt extends EvalPrompt>(prompts: readonly Prompt[], limit = Infinity): Prompt[] {
  const places = new Map<unknown, Map<unknown, number>>();
  const placed = prompts.map((prompt, index) => {
    const inSet = entryOf(places, prompt.labels.set, () => new Map<unknown, number>());
    return { prompt, inSet, place: entryOf(inSet, prompt.labels.idx ?? index, () => inSet.size) };
  });
  return placed.flatMap(({ prompt, inSet: { size }, place }) =>
    size <= limit || (place * limit) % size < limit ? prompt : [],
  );
}
