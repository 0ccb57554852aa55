import { itemAt } from "../../base/item-at.js";
import { parseJson, stringifyJson } from "../../base/json.js";
import { entryOf } from "../../base/tally.js";
import { readBack, wordingsOf } from "../../flavor/read-back.js";
import type { FlavorConfig } from "../../flavor/schema.js";
import type { Row } from "../../record/record.js";
import { isRow } from "../../record/values.js";
import { recordOf } from "../../stage/partial-row.js";
import type { AcceptEvent } from "../../store/events.js";

const NOT_CONTENT = ["id", "role", "type", "metadata"];

/** A row's texts, by the speaker and key that each stands under, so that a turn put in before them shifts none. */
function textsByPlace(value: unknown, place = "", texts = new Map<string, string[]>()): Map<string, string[]> {
  if (typeof value === "string") entryOf(texts, place, () => []).push(value);
  else if (Array.isArray(value)) for (const one of value) textsByPlace(one, place, texts);
  else if (isRow(value)) {
    for (const [key, part] of Object.entries(value)) {
      if (!NOT_CONTENT.includes(key)) textsByPlace(part, `${place} ${value.role ?? ""} ${key}`, texts);
    }
  }
  return texts;
}

/** Each text that the edit rewrote, with its new wording. `reshaped` if it also added or removed some. */
function rewordings(before: Row, after: Row): { changes: [string, string][]; reshaped: boolean } {
  const [olds, news] = [textsByPlace(before), textsByPlace(after)];
  const changes: [string, string][] = [];
  let reshaped = false;
  for (const place of new Set([...olds.keys(), ...news.keys()])) {
    const [old = [], now = []] = [olds.get(place), news.get(place)];
    if (old.length !== now.length) reshaped = true;
    const [gone, come] = [old.filter((text) => !now.includes(text)), now.filter((text) => !old.includes(text))];
    for (const [index, text] of gone.entries()) {
      if (index < come.length && (gone.length === come.length || gone.length === 1)) {
        changes.push([text, itemAt(come, index)]);
      }
    }
  }
  return { changes, reshaped };
}

function reworded(value: unknown, changes: ReadonlyMap<string, string>): unknown {
  if (typeof value === "string") return changes.get(value) ?? value;
  if (Array.isArray(value)) return value.map((one) => reworded(one, changes));
  if (!isRow(value)) return value;
  const keeps = (key: string): boolean => key === "id" || key === "role";
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [key, keeps(key) ? one : reworded(one, changes)]),
  );
}

/**
 * A row's lines in the outputs that have their own record, once the row has become `line`. Text that they share with
 * it follows the edit, so a control stays matched. `reshaped` if the edit added or removed texts, which cannot follow.
 */
export function carryEdit(
  config: FlavorConfig,
  row: AcceptEvent,
  line: string,
): { outputs: AcceptEvent["outputs"]; reshaped: boolean } {
  if (!row.outputs) return { outputs: undefined, reshaped: false };
  const [before, after] = [parseJson(row.line) as Row, parseJson(line) as Row];
  const { changes, reshaped } = rewordings(before, after);
  const variablesIn = (one: Row): Map<string, unknown> => readBack(config.record, recordOf(one, row.labels));
  const [was, now] = [variablesIn(before), variablesIn(after)];
  const outputs = Object.entries(row.outputs).map(([name, own]) => {
    // An output may put words of its own round a stage's text.
    const wrapped = wordingsOf(config.outputs[name]?.record, was, now);
    const parsed = parseJson(own);
    const carried = stringifyJson(reworded(parsed, new Map([...changes, ...wrapped])));
    return [name, carried === stringifyJson(parsed) ? own : carried];
  });
  return { outputs: Object.fromEntries(outputs), reshaped };
}
