import type { Tokenizer } from "tokenizers";
import { AgarError, messageOf } from "../base/errors.js";
import { type ModelFiles, modelFiles, readJson, textOf } from "../hub/model-files.js";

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

export async function tokenizerFilesIn(files: ModelFiles, name: string): Promise<TokenizerFiles> {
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
    const token = value instanceof Object && "content" in value ? value.content : value;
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

export async function readTokenizerFiles(name: string): Promise<TokenizerFiles> {
  try {
    // A trainer asks the Hub for the newest template, so an export must too.
    return await tokenizerFilesIn(await modelFiles(name, { needs: ["tokenizer.json"], latest: true }), name);
  } catch (error) {
    if (!(error instanceof AgarError)) throw invalidTokenizer(name, messageOf(error));
    // These errors are worded for a local model, and would name the wrong flag.
    const { problem = error.message, fix } = error.problems[0] ?? {};
    throw invalidTokenizer(name, problem, error.code === "unknown-model" ? undefined : fix);
  }
}

export async function openTokenizer({ source }: TokenizerFiles): Promise<Tokenizer> {
  const tokenizer = (await import("tokenizers")).Tokenizer.fromString(source);
  // A tokenizer.json may carry the padding and truncation of its last use.
  tokenizer.disablePadding();
  tokenizer.disableTruncation();
  return tokenizer;
}
