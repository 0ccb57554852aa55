import { messageOf } from "../base/errors.js";
import { type ReplyFormat, schemaOf } from "../prompt/reply-format.js";
import type { Row } from "../record/record.js";
import type { StageBuilder } from "./kind.js";

/** The format for a stage's `json` key. */
export function jsonReply(json: Row, make: (schema: Row) => ReplyFormat, build: StageBuilder): ReplyFormat {
  try {
    return make(schemaOf(json));
  } catch (error) {
    throw build.invalid(["json"], messageOf(error), "Correct the JSON Schema.");
  }
}
