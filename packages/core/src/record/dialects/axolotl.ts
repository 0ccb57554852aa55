import type { Unread } from "../place.js";
import type { Row } from "../record.js";
import { isRow } from "../values.js";
import type { Dialect, Turns } from "./dialect.js";

const PARTIAL = "a loss mask on part of a turn";

/** Parts may each have a `train` or a `weight`. If they all agree, that is the turn's weight. */
function weighParts(turn: Unread, turns: Turns): void {
  const content = turn.peek("content");
  if (
    !Array.isArray(content) ||
    !content.some((part) => isRow(part) && part.type && (part.train ?? part.weight) != null)
  )
    return;
  const weights = new Set(content.map((part) => Number(part?.train ?? part?.weight ?? 1)));
  const path = `${turn.path}.content`;
  if (weights.size === 1) turns.weigh({ path, value: [...weights][0] });
  else turns.omit(path, PARTIAL);
}

/** Its training switches on turns and parts, its tool parts, and template-free `segments`. */
export const axolotl: Dialect = {
  keys: { chosen: ["chosen_response"] },
  roles: { ipython: "tool" },

  unwrap({ key, path, value }, _, turns) {
    const isSegment = (item: unknown): boolean =>
      isRow(item) && typeof item.text === "string" && typeof item.label === "boolean";
    if (key !== "segments" || !Array.isArray(value) || value.length === 0 || !value.every(isSegment)) return undefined;
    if (value.some(({ label }) => !label)) turns.omit(path, "a loss mask on part of a text");
    return [{ key: "text", path, value: value.map(({ text }) => text).join("") }];
  },

  turn(turn, turns) {
    turns.weigh(turn.take("train", "training"));
    weighParts(turn, turns);
    const reasoning = turn.value.reasoning_content;
    if (Array.isArray(reasoning) && reasoning.some((part) => Number(part?.train ?? part?.weight ?? 1) === 0)) {
      turns.omit(`${turn.path}.reasoning_content`, PARTIAL);
    }
    for (const key of ["train_detail", "training_detail", "reasoning_training_detail"]) {
      const spans = turn.peek(key);
      if (!Array.isArray(spans) || spans.length === 0) continue;
      const path = `${turn.path}.${key}`;
      if (key.startsWith("train") && spans.every((span: Row | null) => !span?.train)) turns.weigh({ path, value: 0 });
      else turns.omit(path, PARTIAL);
    }
    return undefined;
  },

  part(part) {
    if (part.peek("type") !== "tool_response" || !isRow(part.peek("value"))) return undefined;
    return (_, turns) => {
      const answer = part.open("value");
      if (!answer) return;
      turns.result(answer, answer.word("id"), answer.word("name"), () => turns.data(answer.take("content")));
    };
  },
};
