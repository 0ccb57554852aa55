import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "@agar/core/base/locations.js";
import { openEmbedder } from "@agar/core/embed/embedder.js";
import { hubCache } from "@agar/core/hub/settings.js";
import { DEFAULT_EMBEDDER } from "@agar/core/lint/similarity/config.js";

/** Makes a cache with no stored vector. The model is already downloaded, as a peer's is. */
export async function coldCache(folder: string): Promise<NodeJS.ProcessEnv> {
  await openEmbedder(DEFAULT_EMBEDDER);
  // Where the release keeps the model.
  const embedders = cacheFolder("embedders");
  for (const path of [folder, embedders]) mkdirSync(path, { recursive: true });
  symlinkSync(hubCache(process.env), join(folder, "hub"));
  symlinkSync(embedders, join(folder, "embedders"));
  return { AGAR_CACHE: folder };
}
