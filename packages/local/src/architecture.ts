import { z } from "zod";

const size = z.int().positive();
const plainRope = z.object({ rope_type: z.literal("default"), rope_theta: z.number().optional() });
const llama3Rope = plainRope.extend({
  rope_type: z.literal("llama3"),
  factor: z.number(),
  low_freq_factor: z.number(),
  high_freq_factor: z.number(),
  original_max_position_embeddings: size,
});
const rope = z.union([plainRope, llama3Rope]).nullish();

/** The config.json of the models that we can convert. A setting that would change the arithmetic must not pass. */
export const llamaConfig = z.object({
  model_type: z.enum(["llama", "qwen2", "qwen3"]),
  hidden_act: z.literal("silu"),
  hidden_size: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  rms_norm_eps: z.number(),
  tie_word_embeddings: z.boolean().default(false),
  rope_theta: z.number().default(10_000),
  rope_scaling: rope,
  rope_parameters: rope,
  use_sliding_window: z.literal(false).optional(),
  quantization_config: z.null().optional(),
});

export type LlamaConfig = z.infer<typeof llamaConfig>;

export interface AttentionShape {
  layers: number;
  heads: number;
  keyHeads: number;
  headSize: number;
}

export function attentionShape(config: LlamaConfig): AttentionShape {
  const heads = config.num_attention_heads;
  return {
    layers: config.num_hidden_layers,
    heads,
    keyHeads: config.num_key_value_heads ?? heads,
    headSize: config.head_dim ?? config.hidden_size / heads,
  };
}

/** The angle by which each pair of a head's dimensions turns per position. */
export function rotaryFrequencies(config: LlamaConfig): number[] {
  const { headSize } = attentionShape(config);
  const scaling = config.rope_parameters ?? config.rope_scaling;
  const theta = scaling?.rope_theta ?? config.rope_theta;
  return Array.from({ length: headSize / 2 }, (_, pair) => {
    const frequency = theta ** ((-2 * pair) / headSize);
    if (scaling?.rope_type !== "llama3") return frequency;
    const { factor, low_freq_factor: low, high_freq_factor: high } = scaling;
    const turns = (scaling.original_max_position_embeddings * frequency) / (2 * Math.PI);
    const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)));
    return frequency * (kept + (1 - kept) / factor);
  });
}
