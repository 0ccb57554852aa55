import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { currentJob } from "../base/job.js";
import { JOURNAL_FILE } from "../call/standalone.js";
import { hashOf } from "../store/file-hash.js";
import { isReplaceable, placeFiles, realPath } from "../store/guard.js";
import { draftOf, writeLines } from "../store/line-file.js";
import { keepCopy } from "../store/revisions.js";

/** The calls belong to this folder, so an earlier or edited file in it is kept aside: the model may be gone. */
export function saveInFolder(folder: string, name: string, lines: string[]): void {
  mkdirSync(folder, { recursive: true });
  const path = realPath(join(folder, name));
  const draft = draftOf(path);
  try {
    writeLines(draft, lines);
    if (existsSync(join(folder, JOURNAL_FILE)) && existsSync(path) && hashOf(path) !== hashOf(draft)) {
      const copy = keepCopy(path);
      const message = `${path} is written afresh. The version that was there is ${copy}.`;
      // Said past `warn`, since the result keeps the job's warnings, and this one is not about its figures.
      currentJob().notify({ type: isReplaceable(path) ? "info" : "warning", message });
      rmSync(path);
    }
    placeFiles([draft, path]);
  } finally {
    rmSync(draft, { force: true });
  }
}
