import type { Tokenizer } from "tokenizers";
import { AgarError, messageOf } from "../../base/errors.js";
import type { ModelFiles } from "../../hub/model-files.js";
import { type Chat, ChatTemplate } from "../../render/chat-template.js";
import { openTokenizer, type TokenizerFiles, tokenizerFilesIn } from "../../render/tokenizer-files.js";
import { ModelError } from "../model.js";

/** Uses the template engine and tokenizer of an export, so a model is asked in the very tokens that it trained on. */
export interface ChatTokenizer {
  endToken: number | undefined;
  /** A chat, up to where the next reply begins, and then `reply`. */
  encodeChat(chat: Chat, reply?: string): Promise<number[]>;
  encode(text: string): Promise<number[]>;
  decode(tokens: number[]): Promise<string>;
}

async function load(files: ModelFiles, at: string): Promise<[TokenizerFiles, Tokenizer]> {
  try {
    const read = await tokenizerFilesIn(files, at);
    return [read, await openTokenizer(read)];
  } catch (error) {
    if (error instanceof AgarError) throw error;
    throw new AgarError("invalid-model", {
      at,
      problem: `Cannot load the tokenizer: ${messageOf(error)}`,
      fix: "The model needs tokenizer.json and tokenizer_config.json.",
    });
  }
}

/** `given` takes the place of the model's own template. */
export async function openChatTokenizer(files: ModelFiles, given?: TokenizerFiles["template"]): Promise<ChatTokenizer> {
  const at = `local/${files.location}`;
  const [{ template, specialTokens }, tokenizer] = await load(files, at);
  const source = given ?? template;
  if (!source) {
    files.assertAsked("Its chat template");
    throw new AgarError("unsupported-model", {
      at,
      problem: "This model has no chat template.",
      fix: "Use its instruction-tuned version, or add chat_template.jinja to its folder.",
    });
  }
  const chatTemplate = new ChatTemplate(source, specialTokens, false);
  const encode = async (text: string): Promise<number[]> =>
    (await tokenizer.encode(text, null, { addSpecialTokens: false })).getIds();
  return {
    endToken: tokenizer.tokenToId(specialTokens.eos_token ?? "") ?? undefined,
    encode,
    async encodeChat(chat, reply = "") {
      try {
        const text = chatTemplate.render(chat, true);
        if (chat.tools?.length && text === chatTemplate.render({ ...chat, tools: undefined }, true)) {
          throw new Error("Its chat template has no place for tools.");
        }
        return await encode(text + reply);
      } catch (error) {
        throw new ModelError("request", `${at}: ${messageOf(error)}`);
      }
    },
    decode: (tokens) => tokenizer.decode(tokens, false),
  };
}
