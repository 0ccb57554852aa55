import { join } from "node:path";
import { z } from "zod";
import { AgarError } from "../base/errors.js";
import { inform, warn } from "../base/job.js";
import { readText } from "../base/yaml-file.js";
import type { JournalledCalls } from "../call/standalone.js";
import { withRetries } from "../kinds/retries.js";
import { type Failure, rejectionOf } from "../kinds/step.js";
import { isRefusal } from "../lint/refusal.js";
import { ModelError, type ModelReply, type ModelRequest, type OpenedModel } from "../model/model.js";
import { readJson } from "../prompt/json-in-text.js";
import { jsonFormat } from "../prompt/reply-format.js";
import { Template } from "../prompt/template.js";
import { withReasoningApart } from "../stage/reasoning-apart.js";
import type { Contents, DraftKind } from "./design.js";
import { TEMPLATES } from "./skeleton.js";

export const TRIES = 3;

interface Brief {
  kind: string;
  description: string;
  maxTokens: number;
}

export interface Drafter {
  calls: JournalledCalls;
  model: OpenedModel;
}

function refused({ name }: OpenedModel, reason: string | undefined): AgarError {
  return new AgarError("draft-refused", {
    at: name,
    problem: `The model declined to draft this.${reason ? ` Its reason: ${reason}` : ""}`,
    fix: "Describe something harmless, whose people and institutions are invented.",
  });
}

/** A reply that asking again would not put right is an error. */
async function ask({ calls, model }: Drafter, request: ModelRequest, attempt: number): Promise<ModelReply> {
  const given = await calls.ask({ owner: "draft", stage: "draft", attempt, model, request }).catch((error) => {
    if (!(error instanceof ModelError)) throw error;
    const fix = error.details.fix ?? "Try a lower --max-tokens, or another --model.";
    throw new AgarError("request-failed", { at: model.name, problem: error.message, fix });
  });
  const reply = withReasoningApart(given, request);
  if (reply.stop === "refusal") throw refused(model, reply.text.trim() || reply.refusalCategory);
  if (reply.stop !== "length") return reply;
  throw new AgarError("draft-cut-off", {
    at: model.name,
    problem: `The draft was cut off at ${request.maxTokens} tokens.`,
    fix: "Raise --max-tokens.",
  });
}

/**
 * Has the model write a design, and shows it the faults of each until one is `built`. Those faults are part of the next
 * call's key, so they must be the same when the job is run again.
 */
export async function draftUntilBuilt<Design, Built extends object>(
  drafter: Drafter,
  { schema, faultsOf, contentsOf }: DraftKind<Design>,
  { kind, description, maxTokens }: Brief,
  build: (contents: Contents) => Promise<Built | { faults: string[] }>,
): Promise<{ built: Built; tries: number } | { faults: string[] }> {
  // A service that enforces the schema leaves a model no other way to decline.
  const replySchema = z.object({ declined: z.string().nullable(), design: schema.nullable() });
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(replySchema);
  const format = jsonFormat(jsonSchema);
  const file = join(TEMPLATES, `${kind}.md`);
  const prompt = new Template(readText(file), { file, line: 1 }).render({ description });
  const first: ModelRequest = {
    messages: [{ role: "user", content: `${prompt}\n\n${format.instruction}` }],
    maxTokens,
    schema: format.schema,
  };

  async function read({ text }: ModelReply): Promise<Built | { faults: string[] }> {
    const json = readJson(text);
    if ("fault" in json && isRefusal(text)) throw refused(drafter.model, text.trim());
    if ("fault" in json) return { faults: [json.fault] };
    const { declined = null, design = null } = Object(json.value);
    if (design === null && declined) throw refused(drafter.model, String(declined));
    if (declined) warn(`The model declined some of this: ${declined}`);
    const { data, error } = schema.safeParse(design);
    if (error)
      return { faults: error.issues.map(({ path, message }) => `${["design", ...path].join(".")}: ${message}`) };
    const faults = await faultsOf(data);
    return faults.length > 0 ? { faults } : build(contentsOf(data));
  }

  let tries = 0;
  const result = await withRetries<{ built: Built }>(
    { retried: ({ message }) => inform(`Draft ${tries} goes back for repair. ${message}`) },
    first,
    { attempts: TRIES, feedback: true },
    async (request): Promise<{ built: Built } | Failure> => {
      const reply = await ask(drafter, request, ++tries);
      const built = await read(reply);
      if (!("faults" in built)) return { built };
      const findings = built.faults.map((message) => ({ rule: "draft", message }));
      return { reply, rejection: rejectionOf(findings, true) };
    },
  );
  return "built" in result ? { ...result, tries } : { faults: result.rejection.findings.map(({ message }) => message) };
}
