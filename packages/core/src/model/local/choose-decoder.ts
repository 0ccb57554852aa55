import { existsSync } from "node:fs";
import {
  attentionShape,
  type Decoder,
  llamaConfig,
  ONNX_BUILDS,
  ONNX_RUNTIME,
  type OnnxBuild,
  openBatchDecoder,
  openSerialDecoder,
  TRANSFORMERS,
} from "@agar/local";
import { AgarError } from "../../base/errors.js";
import type { ModelFiles } from "../../hub/model-files.js";
import { convert, convertedPath, findShards } from "./convert.js";
import { locateRuntime } from "./runtime.js";

type OpenDecoder = (signal: AbortSignal) => Promise<Decoder>;

/** A graph over 2 GB keeps its weights beside it, in `_data`, `_data_1` and so on. */
async function partsOf(files: ModelFiles, { path }: OnnxBuild): Promise<string[]> {
  const parts: string[] = [];
  for (let next = `${path}_data`; await files.has(next); next = `${path}_data_${parts.length}`) parts.push(next);
  return [...parts, path];
}

/** Our conversion comes first, even where there is an ONNX build, because only it can batch calls. */
export async function chooseDecoder(files: ModelFiles, config: { model_type?: string }): Promise<OpenDecoder> {
  const llama = llamaConfig.safeParse(config);
  if (llama.success && (existsSync(convertedPath(files)) || (await findShards(files)).length > 0)) {
    const modules = await locateRuntime(ONNX_RUNTIME);
    return async (signal) => {
      const graph = await convert(files, llama.data, signal);
      return openBatchDecoder(ONNX_RUNTIME.load(modules), graph, attentionShape(llama.data));
    };
  }
  for (const build of ONNX_BUILDS) {
    if (!(await files.has(build.path))) continue;
    const modules = await locateRuntime(TRANSFORMERS);
    return async (signal) => {
      await files.fetch(await partsOf(files, build), signal);
      return openSerialDecoder(TRANSFORMERS.load(modules), files.folder, build);
    };
  }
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
