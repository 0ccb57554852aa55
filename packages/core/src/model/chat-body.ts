import type { OpenAI } from "openai";
import type { Effort } from "./model-config.js";

/** A request's body: OpenAI's own type, and the fields that other services add to it. */
export interface ChatBody extends OpenAI.ChatCompletionCreateParamsNonStreaming {
  /** OpenRouter reads either key, and Together `enabled`. */
  reasoning?: { enabled?: boolean; effort?: Effort };
  /** OpenRouter. Prices are dollars per million tokens. */
  provider?: {
    order?: string[];
    allow_fallbacks?: boolean;
    require_parameters?: boolean;
    max_price?: { prompt: string; completion: string };
  };
  /** vLLM, llama.cpp and `transformers serve`. */
  chat_template_kwargs?: Record<string, boolean>;
  /** vLLM. */
  prompt_logprobs?: number;
  add_generation_prompt?: boolean;
  continue_final_message?: boolean;
  top_k?: number;
  min_p?: number;
  repetition_penalty?: number;
  /** `transformers serve`: a GenerationConfig, as JSON text. */
  generation_config?: string;
  /** DeepSeek. */
  thinking?: { type: "enabled" | "disabled" };
  /** Gemini. */
  extra_body?: { google: { thinking_config: { include_thoughts: boolean; thinking_level?: Effort } } };
}
