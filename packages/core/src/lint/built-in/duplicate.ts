import { sha256 } from "../../base/hash.js";
import { strictObject } from "../../base/validate.js";
import type { CorpusRecord } from "../../record/record.js";
import { normalise } from "../normalise.js";
import type { CorpusRule, RuleMemory } from "../rule.js";
import { IntList, Postings } from "../similarity/postings.js";

/** 64 bits of a hash. A million rows share them by chance in fewer than one corpus in ten million. */
export interface DuplicatePrint {
  low: number;
  high: number;
  id: string | undefined;
}

const IDS_PER_PAGE = 64;

function printOf({ fields, id }: CorpusRecord): DuplicatePrint {
  const texts = fields.map(({ kind, text }) => `${kind}\0${normalise(text, { foldCase: true }).text.trim()}`);
  const hash = sha256(texts.join("\0"));
  return { low: Number.parseInt(hash.slice(0, 8), 16) | 0, high: Number.parseInt(hash.slice(8, 16), 16) | 0, id };
}

/** Hashes are kept in typed arrays and ids in pages of JSON, since an object for each row slows every collection. */
export function duplicate(options: Record<string, unknown>): Omit<CorpusRule<DuplicatePrint>, "id"> {
  strictObject({}).parse(options);
  const [lows, highs] = [new Postings(), new IntList()];
  const pages: string[] = [];
  const openPage: string[] = [];
  const memory: RuleMemory<[Int32Array, Int32Array, string[], string[]]> = {
    save: () => [lows.keys(), highs.toArray(), pages, openPage],
    restore([savedLows, savedHighs, savedPages, ids]) {
      lows.restore(savedLows);
      highs.pushAll(savedHighs);
      for (const page of savedPages) pages.push(page);
      openPage.push(...ids);
    },
  };
  return {
    memory,
    fingerprint: (records) => records.map(printOf),
    compare({ low, high }) {
      let entry = lows.first(low);
      while (entry >= 0 && highs.at(entry) !== high) entry = lows.next(entry);
      if (entry < 0) return [];
      const page = pages[Math.floor(entry / IDS_PER_PAGE)];
      const row: string = (page ? JSON.parse(page) : openPage)[entry % IDS_PER_PAGE];
      return [{ message: "This repeats an earlier row. Write something new.", ...(row && { detail: { row } }) }];
    },
    remember({ low, high, id = "" }) {
      lows.add(low);
      highs.push(high);
      if (openPage.push(id) === IDS_PER_PAGE) pages.push(JSON.stringify(openPage.splice(0)));
    },
  };
}
