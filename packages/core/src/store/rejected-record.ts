import { AgarError } from "../base/errors.js";
import type { CorpusRecord } from "../record/record.js";
import { toRecord } from "../record/shapes.js";
import { orEmpty } from "../record/values.js";
import type { RejectedLine } from "./lines.js";

/** A candidate may have been rejected before it had any text. */
export function rejectedRecord({ id, row }: RejectedLine): CorpusRecord {
  try {
    return { ...toRecord(row), id };
  } catch (error) {
    if (!(error instanceof AgarError)) throw error;
    return { id, fields: [], labels: orEmpty(row.metadata) };
  }
}
