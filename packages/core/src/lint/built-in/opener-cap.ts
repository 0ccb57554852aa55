import { z } from "zod";
import { itemAt } from "../../base/item-at.js";
import { addTo } from "../../base/tally.js";
import { strictObject } from "../../base/validate.js";
import type { Span } from "../../record/finding.js";
import type { CorpusRecord } from "../../record/record.js";
import { normalise } from "../normalise.js";
import type { CorpusRule, RuleMemory } from "../rule.js";

const optionsSchema = strictObject({
  max_share: z.number().gt(0).max(1).default(0.2),
  words: z.int().min(1).max(12).default(2),
  min_rows: z.int().min(1).default(3),
});

interface Print {
  opener: string;
  field: string;
  span: Span;
  offset: number | undefined;
}

export const WORD = /[\u3040-\u30ff\u3400-\u9fff]|[\p{L}\p{N}][\p{L}\p{M}\p{N}']*/gu;

function openerOf({ fields }: CorpusRecord, length: number): Print | undefined {
  const { path, text, offset } = itemAt(fields, 0);
  const plain = normalise(text.slice(0, 40 * length + 100), { foldCase: true });
  const words = [...plain.text.matchAll(WORD)].slice(0, length);
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last) return undefined;
  const span = plain.original({ start: first.index, end: last.index + last[0].length });
  return { opener: words.join(" "), field: path, span, offset };
}

/** `min_rows` rows may always share an opener: without that, the first row of a run would be all of it. */
export function openerCap(options: Record<string, unknown>): Omit<CorpusRule<Print | undefined>, "id"> {
  const { max_share, words, min_rows } = optionsSchema.parse(options);
  let counts = new Map<string, number>();
  let seen = 0;
  let expected = 0;
  const memory: RuleMemory<[Map<string, number>, number]> = {
    save: () => [counts, seen],
    restore(saved) {
      [counts, seen] = saved;
    },
  };
  return {
    memory,
    in: ["assistant", "text"],
    async prepare({ countRows }) {
      expected = (await countRows()) ?? 0;
    },
    fingerprint: (records) => records.map((record) => openerOf(record, words)),
    compare(print) {
      const allowed = Math.max(min_rows, Math.floor(max_share * Math.max(seen + 1, expected) + 1e-9));
      if (!print || (counts.get(print.opener) ?? 0) < allowed) return [];
      const { opener, ...place } = print;
      return [{ message: `Too many rows open with "${opener}". Begin some other way.`, ...place }];
    },
    remember(print) {
      seen++;
      if (print) addTo(counts, print.opener);
    },
  };
}
