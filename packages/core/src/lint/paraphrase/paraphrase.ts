import { itemAt } from "../../base/item-at.js";
import { warn } from "../../base/job.js";
import { coalesce } from "../../embed/coalesce.js";
import { type CompactVector, compact, cosine } from "../../embed/compact-vector.js";
import { openEmbedder } from "../../embed/embedder.js";
import type { Encoder } from "../../embed/encoder.js";
import { SignIndex } from "../../embed/sign-index.js";
import type { CorpusRecord, Field } from "../../record/record.js";
import type { CorpusRule, RuleMemory } from "../rule.js";
import { type ParaphraseOptions, paraphraseOptions } from "../similarity/config.js";
import { gistReader } from "../similarity/gists.js";
import { profileOf } from "../similarity/grams.js";
import { phraseBlanker } from "../similarity/ignore.js";
import { MIN_COSINE, paraphraseScore } from "./likeness.js";
import { Suspects } from "./suspects.js";
import { termsOf } from "./terms.js";

/** The earlier rows that each row is compared with, and the most text that they may hold beyond the first. */
const NEIGHBOURS = { rows: 16, characters: 10_000 };

const BATCH_CHARACTERS = 50_000;

interface Row {
  id: string | undefined;
  text: string;
  /** A quick search gives one only to a row that resembles another. */
  vector?: CompactVector;
  isKept?: boolean;
}

type Known = Row & { vector: CompactVector };

type ParaphrasePrint = { row: Row; field: Field } | undefined;

const isKnown = (row: Row): row is Known => row.vector !== undefined;

/** Compares the fields that it reads as one text. It holds the rows it was told to remember, so make one per corpus. */
export function paraphraseRule(options: ParaphraseOptions = {}): Omit<CorpusRule<ParaphrasePrint>, "id"> {
  const { threshold, embedder: name, quick, ignore } = paraphraseOptions.parse(options);
  const blank = phraseBlanker(ignore);
  const index = new SignIndex<Known>();
  const lexicon = new Map<string, CompactVector>();
  let opened: Promise<{ embedder: Encoder; suspects?: Suspects<Row> }> | undefined;
  const open = (): NonNullable<typeof opened> =>
    (opened ??= openEmbedder(name).then(async (embedder) => {
      const table = quick ? await embedder.tokenTable?.() : undefined;
      return { embedder, suspects: table && new Suspects<Row>(gistReader(table)) };
    }));

  const embed = coalesce(BATCH_CHARACTERS, async (texts) => {
    const { embedder } = await open();
    const { encode } = (quick && embedder.screen) || embedder;
    const terms = texts.flatMap(termsOf).filter(({ word, kind }) => kind !== "grammar" && !lexicon.has(word));
    const words = [...new Set(terms.map(({ word }) => word))];
    for (const [at, vector] of (await encode(words)).entries()) lexicon.set(itemAt(words, at), compact(vector));
    return (await encode(texts)).map(compact);
  });

  async function addVector(row: Row): Promise<void> {
    const vector = row.vector ?? (await embed(row.text));
    if (row.vector) return;
    const known = Object.assign(row, { vector });
    if (row.isKept) index.add(vector, known);
  }

  async function printOf({ id, fields }: CorpusRecord): Promise<ParaphrasePrint> {
    const text = fields.map((field) => blank(field.text)).join("\n");
    const { size, nonLatin } = profileOf(text);
    if (size === 0) return undefined;
    if (nonLatin && !(await (await open()).embedder.readsAllScripts())) {
      warn(`${name} reads only the Latin script, so "paraphrase" passes other rows. Give it a multilingual embedder.`);
      return undefined;
    }
    const field = fields.reduce((longest, next) => (next.text.length > longest.text.length ? next : longest));
    // A slice of a string keeps the whole string alive, and a clone does not.
    return { field, row: { id, text: structuredClone(text) } };
  }

  function originalOf({ text, vector }: Known): { row: string; score: number } | undefined {
    const near = index.nearest(vector, NEIGHBOURS.rows).filter((known) => cosine(known.vector, vector) >= MIN_COSINE);
    const reading = { terms: near.length > 0 ? termsOf(text) : [], vector };
    let characters = 0;
    for (const known of near) {
      const score = paraphraseScore(reading, { terms: termsOf(known.text), vector: known.vector }, lexicon, threshold);
      if (score !== undefined) return { row: known.id ?? "(no id)", score: Number(score.toFixed(4)) };
      characters += known.text.length;
      if (characters > NEIGHBOURS.characters) break;
    }
    return undefined;
  }

  const memory: RuleMemory<[readonly Known[], typeof lexicon]> = {
    save: () => [index.items, lexicon],
    restore([rows, words]) {
      for (const row of rows) index.add(row.vector, row);
      for (const [word, vector] of words) lexicon.set(word, vector);
    },
  };

  return {
    // A quick search must see each row again, since it holds no vector of most.
    memory: quick ? undefined : memory,
    in: ["user", "text"],
    prepare: async () => void (await open()),
    async fingerprint(records) {
      const prints = await Promise.all(records.map(printOf));
      const rows = prints.flatMap((print) => print?.row ?? []);
      const { suspects } = await open();
      await Promise.all((suspects ? await suspects.among(rows) : rows).map(addVector));
      return prints;
    },
    compare(print) {
      const detail = print && isKnown(print.row) && originalOf(print.row);
      if (!detail) return [];
      const { path, text, offset } = print.field;
      const message = "This says what an earlier row says, in other words. Write about something else.";
      return [{ message, field: path, span: { start: 0, end: text.length }, offset, detail }];
    },
    remember(print) {
      if (!print) return;
      print.row.isKept = true;
      if (isKnown(print.row)) index.add(print.row.vector, print.row);
    },
  };
}
