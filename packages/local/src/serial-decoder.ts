import type { Tensor } from "@huggingface/transformers";
import pLimit from "p-limit";
import type { Decoder, Sequence } from "./decoder.js";
import { floatsOf } from "./floats.js";
import type { Transformers } from "./runtimes.js";

/** The builds that run on a CPU, smallest first: as transformers.js names them, and then as Optimum exports one. */
export const ONNX_BUILDS = [
  { dtype: "q4", subfolder: "onnx", path: "onnx/model_q4.onnx" },
  { dtype: "q8", subfolder: "onnx", path: "onnx/model_quantized.onnx" },
  { dtype: "fp32", subfolder: "onnx", path: "onnx/model.onnx" },
  { dtype: "fp32", subfolder: "", path: "model.onnx" },
] as const;

export type OnnxBuild = (typeof ONNX_BUILDS)[number];

/** Runs a repository's own ONNX build, of any architecture that transformers.js knows, one call at a time. */
export async function openSerialDecoder(
  transformers: Transformers,
  folder: string,
  build: OnnxBuild,
): Promise<Decoder> {
  const { AutoModelForCausalLM, LogitsProcessor, LogitsProcessorList, InterruptableStoppingCriteria, Tensor } =
    transformers;
  const model = await AutoModelForCausalLM.from_pretrained(folder, {
    dtype: build.dtype,
    subfolder: build.subfolder,
    local_files_only: true,
  });
  const inTurn = pLimit(1);

  async function decode({ tokens, signal, extend }: Sequence): Promise<void> {
    if (signal.aborted) return;
    const stop = new InterruptableStoppingCriteria();
    // The library's greedy search is left only the token that we chose, so both decoders sample alike.
    class OurChoice extends LogitsProcessor {
      override _call(_: unknown, logits: Tensor): Tensor {
        const data = floatsOf(logits);
        if (!extend(data) || signal.aborted) stop.interrupt();
        data.fill(-Infinity)[tokens.at(-1) ?? 0] = 0;
        return logits;
      }
    }
    const processors = new LogitsProcessorList();
    processors.push(new OurChoice());
    await model.generate({
      inputs: new Tensor("int64", BigInt64Array.from(tokens, BigInt), [1, tokens.length]),
      logits_processor: processors,
      stopping_criteria: stop,
      max_new_tokens: Number.MAX_SAFE_INTEGER,
      do_sample: false,
      repetition_penalty: 1,
    });
  }

  return {
    decode: (sequence) => inTurn(decode, sequence),
    close: async () => void (await inTurn(() => model.dispose())),
  };
}
