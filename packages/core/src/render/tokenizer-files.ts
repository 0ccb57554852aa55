import { AgarError, messageOf, type Problem } from "../base/errors.js";
import { modelFiles, readJson, textOf } from "../hub/model-files.js";

export interface PreTokenizer {
  type: string;
  pretokenizers?: PreTokenizer[];
  pattern?: { Regex?: string };
  behavior?: string;
  invert?: boolean;
  use_regex?: boolean;
  add_prefix_space?: boolean;
  individual_digits?: boolean;
}

interface PostProcessor {
  processors?: PostProcessor[];
  single?: { SpecialToken?: { id: string } }[];
}

/** The parts of `tokenizer.json` that Agar reads for itself. */
export interface TokenizerJson {
  added_tokens: ({ id: number; content: string } & Record<
    "special" | "normalized" | "single_word" | "lstrip" | "rstrip",
    boolean
  >)[];
  normalizer?: { type: string } | null;
  pre_tokenizer?: PreTokenizer | null;
  post_processor?: PostProcessor | null;
  model: {
    type?: string;
    vocab: Record<string, number>;
    merges: (string | string[])[];
    ignore_merges?: boolean;
    dropout?: number | null;
    continuing_subword_prefix?: string | null;
    end_of_word_suffix?: string | null;
  };
}

export interface TokenizerFiles {
  name: string;
  /** The text of `tokenizer.json`. */
  source: string;
  json: TokenizerJson;
  /** The token, if any, that the tokenizer itself puts before a text. */
  opening: string;
  /** Such as `bos_token` and `eos_token`, which templates read. */
  specialTokens: Record<string, string>;
  template?: { source: string; at: string };
}

interface TokenizerConfig {
  chat_template?: string | { name: string; template: string }[];
  [key: string]: unknown;
}

export function invalidTokenizer(name: string, problem: string, fix?: string): AgarError {
  return new AgarError("invalid-tokenizer", {
    at: `tokenizer ${name}`,
    problem,
    fix: fix ?? "Give --tokenizer a Hugging Face model id, or a folder that holds tokenizer.json.",
  });
}

async function read(name: string): Promise<TokenizerFiles> {
  // A trainer asks the Hub for the newest template, so an export must too.
  const files = await modelFiles(name, { needs: ["tokenizer.json"], latest: true });
  const [source = "{}", config = {}, jinja] = await Promise.all([
    textOf(files, "tokenizer.json"),
    readJson<TokenizerConfig>(files, "tokenizer_config.json"),
    textOf(files, "chat_template.jinja"),
  ]);
  const json: TokenizerJson = JSON.parse(source);
  if (!json.model || !json.added_tokens) throw new Error("It has no complete tokenizer.json.");
  const processors = json.post_processor?.processors ?? [json.post_processor];
  const opening = processors.map((step) => step?.single?.[0]?.SpecialToken?.id ?? "").join("");
  const specialTokens: Record<string, string> = {};
  for (const [key, value] of Object.entries(config)) {
    const token = typeof value === "object" ? (value as { content?: unknown } | null)?.content : value;
    if (key.endsWith("_token") && typeof token === "string") specialTokens[key] = token;
  }
  const given = config.chat_template;
  const template = jinja ?? (Array.isArray(given) ? given.find((one) => one.name === "default")?.template : given);
  return {
    name,
    source,
    json,
    opening,
    specialTokens,
    template: template ? { source: template, at: name } : undefined,
  };
}

export function readTokenizerFiles(name: string): Promise<TokenizerFiles> {
  return read(name).catch((error) => {
    if (!(error instanceof AgarError)) throw invalidTokenizer(name, messageOf(error));
    // These errors are worded for a local model, and would name the wrong flag.
    const [{ problem, fix }] = error.problems as [Problem];
    throw invalidTokenizer(name, problem, error.code === "unknown-model" ? undefined : fix);
  });
}
