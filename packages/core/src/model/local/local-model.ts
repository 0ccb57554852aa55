import { existsSync } from "node:fs";
import { aborted } from "node:util";
import type { PreTrainedTokenizer } from "@huggingface/transformers";
import { AgarError, messageOf } from "../../base/errors.js";
import { seededRandom } from "../../base/random.js";
import { type ModelFiles, modelFiles, readJson, textOf } from "../../hub/model-files.js";
import { splitReasoning } from "../../record/inline-reasoning.js";
import { type CallOptions, ModelError, type ModelReply, type ModelRequest, type OpenedModel } from "../model.js";
import { attentionShape, llamaConfig } from "./architecture.js";
import { openBatchDecoder } from "./batch-decoder.js";
import { convert, convertedPath, findShards } from "./convert.js";
import type { Decoder } from "./decoder.js";
import { loadTransformers } from "./runtime.js";
import { sampleToken } from "./sample.js";
import { findOnnxBuild, openSerialDecoder } from "./serial-decoder.js";

export interface LocalModelOptions {
  /** With a call's key, fixes its random draws. */
  seed?: number;
}

/** What we read of config.json and generation_config.json. */
interface Config {
  model_type?: string;
  max_position_embeddings?: number;
  eos_token_id?: number | number[];
  temperature?: number;
  top_p?: number;
}

type OpenDecoder = (signal: AbortSignal) => Promise<Decoder>;

/** Our conversion comes first, even where there is an ONNX build, because only it can batch calls. */
async function chooseDecoder(files: ModelFiles, config: Config): Promise<OpenDecoder> {
  const llama = llamaConfig.safeParse(config);
  if (llama.success && (existsSync(convertedPath(files)) || (await findShards(files)).length > 0)) {
    return async (signal) => openBatchDecoder(await convert(files, llama.data, signal), attentionShape(llama.data));
  }
  const build = await findOnnxBuild(files);
  if (build) return (signal) => openSerialDecoder(files, build, signal);
  files.assertAsked("The file of its weights");
  const cause = llama.success
    ? "no safetensors weights"
    : `Agar cannot convert it, because of "${llama.error.issues[0]?.path.join(".")}" in its config.json`;
  throw new AgarError("unsupported-model", {
    at: `local/${files.location}`,
    problem: `This ${config.model_type} model has no ONNX build, and ${cause}.`,
    fix: "Serve it (vllm/…, llamacpp/… or ollama/…), or export it: optimum-cli export onnx --model NAME FOLDER",
  });
}

async function loadTokenizer(files: ModelFiles): Promise<PreTrainedTokenizer> {
  const at = `local/${files.location}`;
  await files.fetch(["tokenizer.json", "tokenizer_config.json"]);
  const { AutoTokenizer } = await loadTransformers();
  const tokenizer = await AutoTokenizer.from_pretrained(files.folder, { local_files_only: true }).catch((error) => {
    throw new AgarError("invalid-model", {
      at,
      problem: `Cannot load the tokenizer: ${messageOf(error)}`,
      fix: "The model needs tokenizer.json and tokenizer_config.json.",
    });
  });
  tokenizer.chat_template ??= await textOf(files, "chat_template.jinja");
  if (tokenizer.chat_template) return tokenizer;
  files.assertAsked("Its chat template");
  throw new AgarError("unsupported-model", {
    at,
    problem: "This model has no chat template.",
    fix: "Use its instruction-tuned version, or add chat_template.jinja to its folder.",
  });
}

/** Opens a model that runs in this process. All but the weights is checked now; they load on the first call. */
export async function openLocalModel(idOrFolder: string, options: LocalModelOptions): Promise<OpenedModel> {
  const name = `local/${idOrFolder}`;
  const files = await modelFiles(idOrFolder, { needs: ["config.json", "tokenizer.json"] });
  const config = await readJson<Config>(files, "config.json");
  if (!config) {
    throw new AgarError("unknown-model", {
      at: name,
      problem: `There is no ${files.remote ? "such folder, and no such model on the Hub" : "config.json in this folder"}.`,
      fix: "Check the spelling. A LoRA adapter must be merged first, and a GGUF file needs llamacpp/….",
    });
  }
  const openDecoder = await chooseDecoder(files, config);
  const tokenizer = await loadTokenizer(files);
  const defaults = await readJson<Config>(files, "generation_config.json");
  const endTokens = new Set([defaults?.eos_token_id, config.eos_token_id, tokenizer.eos_token_id].flat());
  const contextTokens = config.max_position_embeddings ?? Infinity;
  const closing = new AbortController();
  let decoder: Promise<Decoder> | undefined;

  function promptTokens({ messages, reasoning = false }: ModelRequest): number[] {
    const settings = { add_generation_prompt: true, tokenize: false, enable_thinking: reasoning } as const;
    let tokens: number[];
    try {
      tokens = tokenizer.encode(tokenizer.apply_chat_template(messages, settings), { add_special_tokens: false });
    } catch (error) {
      throw new ModelError("request", `The chat template of ${name} refused the messages: ${messageOf(error)}`);
    }
    if (tokens.length < contextTokens) return tokens;
    throw new ModelError("request", `The prompt has ${tokens.length} tokens, and ${name} reads ${contextTokens}.`);
  }

  async function generate(request: ModelRequest, call: CallOptions): Promise<ModelReply> {
    const signal = AbortSignal.any([call.signal, closing.signal]);
    signal.throwIfAborted();
    const tokens = promptTokens(request);
    const inputTokens = tokens.length;
    const limit = Math.min(inputTokens + request.maxTokens, contextTokens);
    const temperature = request.temperature ?? defaults?.temperature ?? 1;
    const topP = request.topP ?? defaults?.top_p ?? 1;
    const random = seededRandom(options.seed ?? 0, call.key);
    const ended = (): boolean => endTokens.has(tokens.at(-1));
    const extend = (logits: Float32Array): boolean =>
      tokens.push(sampleToken(logits, { temperature, topP }, random)) < limit && !ended();

    decoder ??= openDecoder(closing.signal);
    const decoded = decoder.then((opened) => opened.decode({ tokens, signal, extend }));
    // An aborted call leaves at once; a download goes on for the other calls.
    await Promise.race([decoded, aborted(signal, decoded)]).catch((error) => {
      if (!signal.aborted) throw new ModelError("model", `Cannot run ${name}: ${messageOf(error)}`);
    });
    signal.throwIfAborted();

    const reply = tokens.slice(inputTokens, ended() ? -1 : undefined);
    const text = reply.length > 0 ? tokenizer.decode(reply, { clean_up_tokenization_spaces: false }) : "";
    return {
      ...splitReasoning(text),
      stop: ended() ? "end" : "length",
      usage: { inputTokens, outputTokens: tokens.length - inputTokens },
      host: "local",
      sent: { max_new_tokens: limit - inputTokens, temperature, top_p: topP, enable_thinking: !!request.reasoning },
    };
  }

  return {
    name,
    generate,
    costUsd: () => 0,
    worstCaseUsd: () => 0,
    defaultConcurrency: 16,
    async close() {
      closing.abort();
      const opened = await decoder?.catch(() => undefined);
      decoder = undefined;
      await opened?.close();
    },
  };
}
