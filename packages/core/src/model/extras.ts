import { z } from "zod";
import type { Env } from "../base/env.js";
import { AgarError } from "../base/errors.js";
import { redact } from "../base/secrets.js";
import type { Row } from "../record/record.js";
import { isRow, mapRowLeaves, orEmpty } from "../record/values.js";
import type { Json } from "./protocol.js";

// A model's `headers` and `body`: what its service takes and Agar does not know. Both are frozen into the run folder,
// so a secret is written as a reference to a variable.

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
const SECRET_NAME = /(auth|authori[sz]ation|(?<!cache_)key|token|secret|cookie|password|signature|credentials?)$/i;
const RANDOM_LOOKING = /(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{20}/;
const USE_VARIABLE = `This may be a secret, and the flavor is saved in the run folder. Write \${NAME}, and set that variable`;

/** What the cap on spending, the journal or the reading of replies depends on, with what to use in its place. */
const OWN_FIELDS: Record<string, string> = {
  model: "the model's name",
  models: "the model's name",
  messages: "a stage's prompt",
  system: "a stage's system prompt",
  max_tokens: "a stage's max_tokens",
  max_completion_tokens: "a stage's max_tokens",
  n: "a stage's samples",
  best_of: "a stage's samples",
  service_tier: "tier",
  stream: "nothing: replies are read whole",
};

function mapTexts(extras: Row, change: (text: string, path: string[]) => string): Row {
  return mapRowLeaves(extras, (leaf, path) => (typeof leaf === "string" ? change(leaf, path) : leaf));
}

function refuseSecrets(extras: Json, context: z.RefinementCtx): void {
  mapTexts(extras, (text, path) => {
    const literal = text.replace(VARIABLE, "");
    // Templates name special tokens, such as eos_token: </s>.
    const isNamedSecret = literal === text && SECRET_NAME.test(path.at(-1) ?? "") && !/^$|^[<[]/.test(text);
    if (isNamedSecret || RANDOM_LOOKING.test(literal) || redact(literal) !== literal) {
      context.addIssue({ code: "custom", path, message: USE_VARIABLE, input: undefined });
    }
    return text;
  });
}

export const headersSchema = z
  .record(z.string().regex(/^[\w-]+$/, "Give a header's name, without the colon"), z.string())
  .superRefine(refuseSecrets);

export const bodySchema = z
  .record(z.string(), z.unknown())
  .superRefine(refuseSecrets)
  .superRefine((body, context) => {
    for (const key of Object.keys(body).filter((one) => Object.hasOwn(OWN_FIELDS, one))) {
      context.addIssue({ code: "custom", path: [key], message: `Agar sets this itself. Use ${OWN_FIELDS[key]}` });
    }
  });

export function usesVariables(extras: Json | undefined): boolean {
  return JSON.stringify(extras ?? {}).search(VARIABLE) >= 0;
}

/** The extras with their variables filled in, and the values that were read. */
export function withVariables(extras: Row | undefined, env: Env, model: string): [Row, string[]] {
  const values: string[] = [];
  const read = (_: string, name: string): string => {
    const value = env[name]?.trim();
    if (!value) {
      throw new AgarError("missing-key", {
        at: name,
        problem: `The headers or body of ${model} name this variable, and it is not set.`,
        fix: `Set ${name} in the environment or in a .env file.`,
      });
    }
    values.push(value);
    return value;
  };
  return [mapTexts(extras ?? {}, (text) => text.replace(VARIABLE, read)), values];
}

/** Objects are merged key by key, and `null` takes a field out. */
export function merged<T extends object>(body: T, extra: Json | undefined): T {
  if (!extra) return body;
  const given = orEmpty(body);
  const changes = Object.entries(extra).map(([key, value]) => [
    key,
    isRow(value) && isRow(given[key]) ? merged(given[key], value) : (value ?? undefined),
  ]);
  return { ...body, ...Object.fromEntries(changes) };
}
