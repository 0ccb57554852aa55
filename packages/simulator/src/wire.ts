import type { Fault, HttpFault } from "./faults.js";
import type { Allowance } from "./limiter.js";
import type { Json, RawResponse, RefusalCategory, Service, SimulatedRequest, SimulatorOptions } from "./options.js";
import type { Rules } from "./rules.js";
import type { Traits } from "./traits.js";

export type Refusal =
  HttpFault | "invalid" | "key" | "path" | "model" | "retired" | "flex-busy" | "billing" | "too-large";

export interface Completion {
  text: string;
  reasoning: string;
  stop: "end" | "length" | "refusal";
  category: RefusalCategory | null;
  tier: "default" | "flex";
  fault: Fault | undefined;
  /** `input` includes cached tokens, and `output` includes reasoning. */
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number; reasoning: number };
  usd: number;
}

type Parsed = Omit<SimulatedRequest, "index" | "service" | "mode" | "model" | "body" | "headers">;

/** One protocol: how its requests are read, and how its replies and errors look. */
export interface Wire {
  rules(service: Service): Rules;
  parse(body: Json, service: Service, traits: Traits): Parsed;
  reply(request: SimulatedRequest, completion: Completion, options: SimulatorOptions): Json;
  /** `variant` picks among the forms that one kind of error takes. For a missing model, `detail` is its name. */
  error(refusal: Refusal, detail: string, service: Service, variant: number): RawResponse;
  limitHeaders(allowance: Allowance, service: Service, refused: boolean): Record<string, string>;
}

/** Flattens content blocks, and notes where those that carry `marker` end. */
export function readMessages(raw: Json[], marker: string): Pick<Parsed, "messages" | "prompt" | "breakpoints"> {
  const breakpoints: number[] = [];
  let prompt = "";
  const messages = raw.map(({ role, content }, index) => {
    if (index > 0) prompt += "\n";
    let text = "";
    for (const block of Array.isArray(content) ? content : [{ text: content ?? "" }]) {
      text += block.text ?? "";
      if (block[marker]) breakpoints.push(prompt.length + text.length);
    }
    prompt += text;
    return { role, content: text };
  });
  return { messages, prompt, breakpoints };
}
