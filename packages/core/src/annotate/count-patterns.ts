import { Sample } from "../audit/sample.js";
import { count, plural } from "../base/format.js";
import { inform, warn } from "../base/job.js";
import { wilsonAround } from "../eval/statistics.js";
import type { Finder } from "../lint/patterns.js";
import { phraseFinder } from "../lint/phrases.js";
import { phraseSchema, type RuleConfig } from "../lint/rule-config.js";
import type { ReadOptions } from "../read/entry.js";
import type { CorpusRecord } from "../record/record.js";
import { textsOf } from "../record/shapes.js";
import type { Asking } from "./asking.js";
import type { Named } from "./name-patterns.js";
import { flavorAsking, idFor, questionRule, rejectingYaml, ruleYaml } from "./question-rule.js";
import { type Hearing, raterOf } from "./rater.js";
import type { AskingOptions } from "./result.js";
import { type Draw, inWindows, type NamedRow, namedRows } from "./rows.js";
import type { Pattern } from "./scan-file.js";

type Example = Pattern["examples"][number];

const EXAMPLES = 5;
/** The characters shown on each side of a phrase. */
const CONTEXT = 100;

function quoteOf(text: string, start = 0, end = CONTEXT * 2): string {
  const [from, to] = [Math.max(0, start - CONTEXT), end + CONTEXT];
  return `${from > 0 ? "…" : ""}${text.slice(from, to).replace(/\s+/g, " ")}${to < text.length ? "…" : ""}`.toWellFormed();
}

/** A model may misquote, so its phrases are used only if two of the rows that it read have one. */
function phrasesOf(pattern: Named, read: readonly CorpusRecord[]): string[] | undefined {
  // In a flavor, a phrase is a template.
  const phrases = [...new Set(pattern.phrases.map((phrase) => phrase.trim()))].filter(
    (phrase) => phraseSchema.safeParse(phrase).success && !/\{[{%]/.test(phrase),
  );
  const find = phraseFinder(phrases, { enough: 1 });
  const rows = read.filter((record) => textsOf(record, [pattern.in]).some((text) => find(text).length > 0));
  return rows.length > 1 ? phrases : undefined;
}

/** One pattern's count. */
class Count {
  readonly rule: RuleConfig;
  readonly find: Finder | undefined;
  private rows = 0;
  private unreadable = 0;
  private readonly examples = new Sample<Example>({ items: EXAMPLES, size: Infinity }, () => 0);

  constructor(
    private readonly pattern: Named & { named: number },
    private readonly phrases: string[] | undefined,
    options: AskingOptions,
  ) {
    this.find = phrases && phraseFinder(phrases, { enough: 1 });
    this.rule = phrases
      ? { id: `no-${idFor(pattern.name)}`, in: pattern.in, ban: phrases }
      : questionRule({ ask: pattern.question, in: options.in });
  }

  textsIn({ record }: NamedRow): string[] {
    return textsOf(record, [this.pattern.in]);
  }

  search(row: NamedRow): void {
    const texts = this.textsIn(row);
    if (texts.length > 0) this.rows++;
    for (const text of texts) {
      const [span] = this.find?.(text) ?? [];
      if (!span) continue;
      this.examples.offer(() => structuredClone({ id: row.id, quote: quoteOf(text, span.start, span.end) }));
      return;
    }
  }

  add(row: NamedRow, verdict: Awaited<ReturnType<Hearing>>): void {
    if ("fault" in verdict) {
      this.unreadable++;
      return;
    }
    this.rows++;
    if (verdict.value !== "yes") return;
    const { reason } = verdict;
    this.examples.offer(() => structuredClone({ id: row.id, quote: quoteOf(this.textsIn(row).join(" ")), reason }));
  }

  /** Nothing, if fewer than two rows turn out to have it. */
  result(): Pattern[] {
    const { pattern, phrases, rule, rows, unreadable } = this;
    const hits = this.examples.seen;
    if (unreadable > 0)
      warn(`"${pattern.name}" is counted without the rows that got no verdict: ${count(unreadable)}.`);
    if (hits < 2) {
      inform(`"${pattern.name}" is left out: it was found in ${count(hits)} of ${plural(rows, "row")}.`);
      return [];
    }
    return [
      {
        id: rule.id,
        ...pattern,
        phrases,
        rate: { hits, n: rows, ...wilsonAround(hits / rows, rows) },
        unreadable,
        examples: this.examples.inOrder(),
        rule: phrases ? ruleYaml(rule) : rejectingYaml(rule, "no", hits, rows),
      },
    ];
  }
}

/** Counts each pattern: by its phrases in every row, which costs nothing, or else by its question in the rows drawn. */
export async function countPatterns(
  corpus: string,
  patterns: readonly (Named & { named: number })[],
  { read, drawn }: { read: readonly CorpusRecord[]; drawn: ReturnType<Draw["result"]> },
  { ask, window }: Asking,
  options: AskingOptions & ReadOptions,
): Promise<Pattern[]> {
  const counts = patterns
    .filter(({ question }) => question.trim())
    .map((pattern) => new Count(pattern, phrasesOf(pattern, read), options));
  const taken = new Set<string>();
  for (const { rule } of counts) {
    // Questions often begin alike, and a flavor may have an id only once.
    for (let number = 2, id = rule.id; taken.has(rule.id); number++) rule.id = `${id}-${number}`;
    taken.add(rule.id);
  }
  const judged = counts.filter(({ find }) => !find);
  const flavor = await flavorAsking(
    judged.map(({ rule }) => rule),
    options,
  );
  const judges = await Promise.all(
    judged.map(async (one) => ({ one, rater: await raterOf(corpus, flavor, one.rule.id, ask) })),
  );
  let done = 0;

  async function* tasks(): AsyncIterable<(() => Promise<() => void>)[]> {
    for await (const rows of namedRows(corpus, options)) {
      for (const one of counts) if (one.find) for (const row of rows) one.search(row);
      for (const { one, rater } of judges) {
        const wanted = rows.filter((row) => drawn.has(row.position) && one.textsIn(row).length > 0);
        const hearings = await rater(wanted.map(({ record }) => record));
        yield wanted.flatMap((row, index) => {
          const hear = hearings[index];
          // Verdicts are added in the corpus's order, so the examples do not depend on timing.
          return hear ? () => hear().then((verdict) => () => one.add(row, verdict)) : [];
        });
      }
    }
  }
  for await (const part of inWindows(tasks(), window)) {
    for (const add of part) add();
    done += part.length;
    if (done > 0) options.onRows?.(done, drawn.size * judges.length);
  }
  return counts.flatMap((one) => one.result()).sort((one, other) => other.rate.value - one.rate.value);
}
