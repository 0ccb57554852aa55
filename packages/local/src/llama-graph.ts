import { attentionShape, type LlamaConfig, rotaryFrequencies } from "./architecture.js";
import { ELEMENT_TYPES, OnnxGraph, type Weight } from "./onnx-graph.js";
import { BLOCK_SIZE } from "./quantise.js";

export const WEIGHTS_FILE = "weights";

/** `columns` is set on a quantised matrix, whose scales are under `NAME.scales`. */
export type Weights = Map<string, Weight & { columns?: number }>;

/**
 * One forward pass over tokens from any number of conversations, side by side with no padding.
 *
 * In: `tokens` and `positions` [token]; `past.L.key` and `past.L.value` [cell, head, size]; `mask` [token, cell + token],
 * which is 0 where a token may look; and `wanted`, the tokens whose logits are needed.
 * Out: `logits` [wanted, vocabulary]; `new.L.key` and `new.L.value` [token, head, size].
 *
 * The usual GroupQueryAttention returns the whole cache, and the Node binding copies every output on every step.
 */
export function llamaGraph(config: LlamaConfig, weights: Weights): Uint8Array {
  const { layers, heads, keyHeads, headSize } = attentionShape(config);
  const group = heads / keyHeads;
  const graph = new OnnxGraph();
  const op = graph.op.bind(graph);

  const find = (name: string): Weight & { columns?: number } => {
    const weight = weights.get(name);
    if (!weight) throw new Error(`the weights lack ${name}`);
    return weight;
  };
  const stored = (name: string): string => graph.external(WEIGHTS_FILE, find(name));
  const float = (x: string): string => op("Cast", [x], { to: ELEMENT_TYPES.F32 });
  const reshape = (x: string, ...dims: number[]): string => op("Reshape", [x, graph.integers(...dims)]);
  const norm = (x: string, name: string): string =>
    op("RMSNormalization", [x, float(stored(`${name}.weight`))], { epsilon: { float: config.rms_norm_eps } });
  const linear = (x: string, name: string): string => {
    const { dims, columns } = find(`${name}.weight`);
    const [rows] = dims;
    if (rows === undefined || columns === undefined) throw new Error(`${name}.weight is not a matrix`);
    const product = op("com.microsoft:MatMulNBits", [x, stored(`${name}.weight`), stored(`${name}.weight.scales`)], {
      N: rows,
      K: columns,
      bits: 8,
      block_size: BLOCK_SIZE,
      // Multiplies in 8-bit integers.
      accuracy_level: 4,
    });
    return weights.has(`${name}.bias`) ? op("Add", [product, float(stored(`${name}.bias`))]) : product;
  };

  const positions = reshape(graph.input("positions", "F32"), -1, 1, 1);
  const angles = op("Mul", [positions, graph.floats(rotaryFrequencies(config))]);
  const turn = [op("Cos", [angles]), op("Sin", [angles])];
  const mask = op("Tile", [graph.input("mask", "F32"), graph.integers(group, 1)]);
  const cells = op("Shape", ["past.0.key"], { end: 1 });

  function attention(x: string, layer: number): string {
    const name = `model.layers.${layer}.self_attn`;
    const rotated = (part: string, count: number): string => {
      const split = reshape(linear(x, `${name}.${part}_proj`), -1, count, 1, headSize);
      const normed = config.model_type === "qwen3" ? norm(split, `${name}.${part}_norm`) : split;
      return op("RotaryEmbedding", [normed, ...turn]);
    };
    const query = reshape(op("Transpose", [rotated("q", heads)], { perm: [1, 0, 2, 3] }), keyHeads, -1, headSize);
    const key = reshape(rotated("k", keyHeads), -1, keyHeads, headSize);
    const value = reshape(linear(x, `${name}.v_proj`), -1, keyHeads, headSize);
    graph.output(`new.${layer}.key`, key);
    graph.output(`new.${layer}.value`, value);

    // transBatchB reads [cell, head, size] head by head, in place.
    const score = (keys: string): string =>
      op("com.microsoft:FusedMatMul", [query, keys], { transBatchB: 1, transB: 1, alpha: { float: headSize ** -0.5 } });
    const scores = op("Concat", [score(graph.input(`past.${layer}.key`, "F32")), score(key)], { axis: 2 });
    const shares = op("Softmax", [op("Add", [scores, mask])]);
    const blend = (values: string, from: string, to: string): string =>
      op("com.microsoft:FusedMatMul", [op("Slice", [shares, from, to, graph.integers(2)]), values], { transBatchB: 1 });
    const blended = op("Add", [
      blend(graph.input(`past.${layer}.value`, "F32"), graph.integers(0), cells),
      blend(value, cells, graph.integers(2 ** 31)),
    ]);
    const byToken = op("Transpose", [reshape(blended, heads, -1, headSize)], { perm: [1, 0, 2] });
    return linear(reshape(byToken, -1, heads * headSize), `${name}.o_proj`);
  }

  function feedForward(x: string, name: string): string {
    const gate = op("com.microsoft:QuickGelu", [linear(x, `${name}.gate_proj`)], { alpha: { float: 1 } });
    return linear(op("Mul", [gate, linear(x, `${name}.up_proj`)]), `${name}.down_proj`);
  }

  let hidden = float(op("Gather", [stored("model.embed_tokens.weight"), graph.input("tokens", "I32")]));
  for (let layer = 0; layer < layers; layer++) {
    const name = `model.layers.${layer}`;
    hidden = op("Add", [hidden, attention(norm(hidden, `${name}.input_layernorm`), layer)]);
    hidden = op("Add", [hidden, feedForward(norm(hidden, `${name}.post_attention_layernorm`), `${name}.mlp`)]);
  }
  const wanted = op("Gather", [hidden, graph.input("wanted", "I32")]);
  graph.output("logits", linear(norm(wanted, "model.norm"), "lm_head"));
  return graph.encode();
}
