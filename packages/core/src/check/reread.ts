import { createReadStream, createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { AgarError, messageOf } from "../base/errors.js";
import { assertNotInterrupted, currentJob } from "../base/job.js";
import type { ReadOptions } from "../read/entry.js";
import { scratchFolder } from "../run/view.js";

export function isPipe(corpus: string): boolean {
  return corpus === "-" || statSync(corpus, { throwIfNoEntry: false })?.isFIFO() === true;
}

/** The options with which `corpus` can be read again and again. Stdin and pipes are first copied to a temporary file. */
export async function rereadable<Options extends ReadOptions>(corpus: string, options: Options): Promise<Options> {
  if (!isPipe(corpus) || options.copy) return options;
  const { signal } = currentJob();
  try {
    const copy = join(scratchFolder(), "piped");
    await pipeline(corpus === "-" ? process.stdin : createReadStream(corpus), createWriteStream(copy), { signal });
    return { ...options, copy };
  } catch (error) {
    assertNotInterrupted();
    throw new AgarError("unreadable-file", {
      at: corpus,
      problem: `This check reads its rows twice, and they could not be copied: ${messageOf(error)}`,
      fix: "Set TMPDIR to a folder with room, or check a file.",
    });
  }
}
