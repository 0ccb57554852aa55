import { aborted } from "node:util";
import { type Decoder, logprobOf, sampleToken } from "@agar/local";
import { AgarError, messageOf } from "../../base/errors.js";
import { seededRandom } from "../../base/random.js";
import { modelFiles, readJson } from "../../hub/model-files.js";
import { type CallOptions, ModelError, type OpenedModel } from "../model.js";
import { openChatTokenizer } from "./chat-tokenizer.js";
import { chooseDecoder } from "./choose-decoder.js";
import { type TokenEngine, type TransformersConfig, tokenModel } from "./token-model.js";

export interface LocalModelOptions {
  /** With a call's key, fixes its random draws. */
  seed?: number;
}

/** Opens a model that runs in this process. All but the weights is checked now; they load on the first call. */
export async function openLocalModel(idOrFolder: string, options: LocalModelOptions): Promise<OpenedModel> {
  const name = `local/${idOrFolder}`;
  const files = await modelFiles(idOrFolder, { needs: ["config.json", "tokenizer.json"] });
  const config = await readJson<TransformersConfig>(files, "config.json");
  if (!config) {
    throw new AgarError("unknown-model", {
      at: name,
      problem: `There is no ${files.remote ? "such folder, and no such model on the Hub" : "config.json in this folder"}.`,
      fix: "Check the spelling. A LoRA adapter must be merged first, and a GGUF file needs llamacpp/….",
    });
  }
  const tokenizer = await openChatTokenizer(files);
  const openDecoder = await chooseDecoder(files, config);
  const defaults = await readJson<TransformersConfig>(files, "generation_config.json");
  const closing = new AbortController();
  let decoder: Promise<Decoder> | undefined;

  async function decode(tokens: number[], extend: (logits: Float32Array) => boolean, call: CallOptions): Promise<void> {
    const signal = AbortSignal.any([call.signal, closing.signal]);
    signal.throwIfAborted();
    decoder ??= openDecoder(closing.signal);
    const decoded = decoder.then((opened) => opened.decode({ tokens, signal, extend }));
    // An aborted call leaves at once; a download goes on for the other calls.
    await Promise.race([decoded, aborted(signal, decoded)]).catch((error) => {
      if (!signal.aborted) throw new ModelError("model", `Cannot run ${name}: ${messageOf(error)}`);
    });
    signal.throwIfAborted();
  }

  const engine: TokenEngine = {
    // Decodes as usual, but each next token is the given text's own.
    async score(whole, start, call) {
      const tokens = whole.slice(0, start);
      const logprobs: number[] = [];
      const extend = (logits: Float32Array): boolean => {
        const token = whole[tokens.length] ?? 0;
        logprobs.push(logprobOf(logits, token));
        return tokens.push(token) < whole.length;
      };
      await decode(tokens, extend, call);
      return logprobs;
    },
    async complete(prompt, { max_tokens, temperature, top_p: topP, end_tokens }, call) {
      const tokens = [...prompt];
      const random = seededRandom(options.seed ?? 0, call.key);
      const extend = (logits: Float32Array): boolean => {
        const token = sampleToken(logits, { temperature, topP }, random);
        return tokens.push(token) < prompt.length + max_tokens && !end_tokens.includes(token);
      };
      await decode(tokens, extend, call);
      return tokens.slice(prompt.length);
    },
  };

  return {
    ...tokenModel(name, { tokenizer, config, defaults }, engine),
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
