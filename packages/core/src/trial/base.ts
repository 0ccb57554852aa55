import { basename } from "node:path";
import { AgarError } from "../base/errors.js";
import { currentJob, within } from "../base/job.js";
import { ownOrExample } from "../base/locations.js";
import { readText } from "../base/yaml-file.js";
import { type ModelFiles, modelFiles, readJson } from "../hub/model-files.js";
import { openChatTokenizer } from "../model/local/chat-tokenizer.js";
import type { TokenModelParts, TransformersConfig } from "../model/local/token-model.js";
import type { TrialOptions } from "./options.js";

/** The model that a trial trains. */
export interface Base {
  files: ModelFiles;
  /** Every arm loads the commit whose tokenizer wrote the rows. A folder has none. */
  commit: string | undefined;
  contextTokens: number | undefined;
  /** The file that replaces its own chat template. */
  chatTemplate: string | undefined;
  /** Throws if it has no chat template. */
  forChat(): Promise<TokenModelParts>;
}

function unknownBase(name: string, problem: string): AgarError {
  const fix = "Give a Hugging Face id such as OWNER/NAME, or a folder with config.json, tokenizer.json and weights.";
  return new AgarError("unknown-model", { at: `--base ${name}`, problem, fix });
}

export async function openBase({ base: name, chatTemplate: given }: TrialOptions): Promise<Base> {
  const files = await modelFiles(name, { needs: ["config.json", "tokenizer.json"], latest: true }).catch((error) => {
    // These are worded for local/.
    if (!(error instanceof AgarError && error.problems[0]?.at === `local/${name}`)) throw error;
    if (error.code === "unknown-model") throw unknownBase(name, error.problems[0].problem);
    throw new AgarError(error.code, { ...error.problems[0], at: `--base ${name}` });
  });
  const config = await readJson<TransformersConfig & { text_config?: TransformersConfig }>(files, "config.json");
  if (!config) throw unknownBase(name, files.remote ? "The Hub has no such model." : "There is no config.json here.");
  const chatTemplate = given && ownOrExample(given);
  const template = chatTemplate === undefined ? undefined : { source: readText(chatTemplate), at: chatTemplate };
  return {
    files,
    commit: files.remote ? basename(files.folder) : undefined,
    contextTokens: (config.text_config ?? config).max_position_embeddings,
    chatTemplate,
    forChat: async () => ({
      tokenizer: await openChatTokenizer(files, template),
      config: config.text_config ?? config,
      defaults: await readJson<TransformersConfig>(files, "generation_config.json"),
    }),
  };
}

/** Keeps `work` to what the Hub's cache holds. */
export function offline<T>(work: () => Promise<T>): Promise<T> {
  const job = currentJob();
  return within({ ...job, env: { ...job.env, HF_HUB_OFFLINE: "1" } }, work);
}
