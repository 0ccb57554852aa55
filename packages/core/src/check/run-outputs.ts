import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { withoutWarnings } from "../base/job.js";
import { savedConfig } from "../flavor/schema.js";
import type { Entry } from "../read/read-corpus.js";
import { currentFile, readAs } from "../run/current-rows.js";
import { status } from "../run/status.js";

/** The rows of a run's outputs that have their own record, labelled `output` as they were when the run linted them. */
export async function* readRunOutputs(run: string): AsyncIterable<Entry[]> {
  const { manifest } = await status(run);
  for (const [output, { file, record }] of Object.entries(savedConfig(manifest).outputs)) {
    if (!record) continue;
    const path = await currentFile(run, file);
    if (existsSync(path) && statSync(path).size === 0) continue;
    for await (const batch of withoutWarnings(readAs(join(run, file), path))) {
      for (const entry of batch) if ("record" in entry) entry.record.labels = { ...entry.record.labels, output };
      yield batch;
    }
  }
}
