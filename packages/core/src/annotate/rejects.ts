import { join } from "node:path";
import { type RowEntry, readRows } from "../read/read-corpus.js";
import { currentSnapshots } from "../run/current-rows.js";
import { isRejectedLine, type RejectedLine } from "../store/lines.js";
import { RUN_FILES } from "../store/run-folder.js";

export type Reject = RowEntry & { row: RejectedLine };

/** A run that is going on may be half-way through a line, which is left out. */
export async function* rejectsOf(run: string): AsyncIterable<Reject[]> {
  for await (const batch of readRows(join(await currentSnapshots(run), RUN_FILES.rejected)))
    yield batch.filter((entry): entry is Reject => "row" in entry && isRejectedLine(entry.row));
}
