import { AgarError, messageOf, Stop } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import type { Finding, Span } from "../record/finding.js";
import type { CorpusRecord, OtherText } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { everyText } from "../record/shapes.js";
import { usesTools } from "../record/tools.js";
import { perKey } from "../record/values.js";
import { type CorpusRule, MAX_HITS_PER_FIELD, type RecordRule, type Report, type Rule, type TextRule } from "./rule.js";
import { Watchdog } from "./watchdog.js";

/** A record's fingerprint under each corpus rule, or nothing where the rule does not apply. */
export type Prints = readonly ({ print: unknown; record: CorpusRecord } | undefined)[];

interface LintOptions {
  only?: (rule: Rule) => boolean;
  /** Skips the dearer rules for a record that has already failed. */
  failFast?: boolean;
}

export interface Linter {
  readonly rules: readonly Rule[];
  /** Runs the text and record rules. */
  lint(records: readonly CorpusRecord[], options?: LintOptions): Promise<Finding[][]>;
  fingerprint(records: readonly CorpusRecord[], only?: LintOptions["only"]): Promise<Prints[]>;
  compare(prints: Prints): Finding[];
  remember(prints: Prints): void;
}

export function costOf(rule: Rule): "text" | "embedding" | "model" | "corpus" {
  if ("fingerprint" in rule) return "corpus";
  return "check" in rule ? "text" : (rule.cost ?? "text");
}

export function canGrade(rule: Rule): boolean {
  return !("onlyLabels" in rule && rule.onlyLabels);
}

export function isPerField(rule: Rule): boolean {
  return "check" in rule || ("checkRecords" in rule && rule.perField === true);
}

function failure(rule: Rule | undefined, cause: unknown): Error {
  if (cause instanceof Stop) return cause;
  const name = `Rule "${rule?.id}" could not run`;
  if (cause instanceof AgarError && cause.problems[0]?.problem.startsWith(name)) return cause;
  if (!(cause instanceof AgarError)) {
    return new AgarError("rule-failed", { problem: `${name}: ${messageOf(cause)}` }, { cause });
  }
  const problems = cause.problems.map((one) => ({ ...one, problem: `${name}: ${one.problem}` }));
  return new AgarError(cause.code, problems, { cause });
}

function blaming<T>(rule: Rule, work: () => T): T {
  try {
    const result = work();
    return (result instanceof Promise ? result.catch((error) => Promise.reject(failure(rule, error))) : result) as T;
  } catch (error) {
    throw failure(rule, error);
  }
}

function reads(rule: Rule, { kind, metadataKey }: OtherText): boolean {
  if (metadataKey !== undefined && !rule.readsMetadata?.(metadataKey)) return false;
  return !rule.in || (kind !== undefined && rule.in.includes(kind));
}

/** A record cut down to the fields that a rule reads. Undefined if the rule does not apply to it. */
export function asReadBy(rule: Rule, record: CorpusRecord): CorpusRecord | undefined {
  if (!inScope(rule, record.labels)) return undefined;
  // A cheap rule on the whole record may object to a missing field. The others would have nothing to read.
  // A judge of tools is the exception, since it is shown calls that hold no text too.
  const judgesCalls = costOf(rule) === "model" && rule.in?.includes("tool") && usesTools(record.messages);
  const needsFields = (costOf(rule) !== "text" && !judgesCalls) || isPerField(rule);
  const fields = rule.in ? record.fields.filter(({ kind }) => rule.in?.includes(kind)) : record.fields;
  if (needsFields && fields.length === 0 && !(isPerField(rule) && record.others?.some((other) => reads(rule, other))))
    return undefined;
  return fields === record.fields && (record.others?.every((other) => reads(rule, other)) ?? true)
    ? record
    : { ...record, fields, others: record.others?.filter((other) => reads(rule, other)) };
}

/** Hands a rule the records in its scope, cut down to its fields, and pairs each answer with its record's index. */
export async function askInScope<T>(
  rule: Rule,
  records: readonly (CorpusRecord | undefined)[],
  work: (scoped: CorpusRecord[]) => readonly T[] | Promise<readonly T[]>,
): Promise<[number, T][]> {
  const indexes: number[] = [];
  const scoped: CorpusRecord[] = [];
  for (const [index, record] of records.entries()) {
    const read = record && asReadBy(rule, record);
    if (!read) continue;
    indexes.push(index);
    scoped.push(read);
  }
  if (scoped.length === 0) return [];
  const answers = await blaming(rule, () => work(scoped));
  if (answers?.length !== scoped.length) throw failure(rule, "it did not return one result for each record.");
  return answers.map((answer, position) => [itemAt(indexes, position), answer]);
}

function placeOf(
  { path, text, offset = 0 }: OtherText,
  { start, end }: Span,
): Pick<Finding, "field" | "span" | "match"> {
  if (start === end) return { field: path };
  return { field: path, span: { start: start + offset, end: end + offset }, match: text.slice(start, end) };
}

function toFinding(rule: Rule, { offset, span, ...report }: Report, record: CorpusRecord): Finding {
  if (!span) return { rule: rule.id, ...report };
  const fields = everyText(record).filter(
    (one) => one.path === report.field && reads(rule, one) && one.text.length >= span.end,
  );
  const field = fields.find((one) => one.offset === offset) ?? fields[0];
  return { rule: rule.id, ...report, ...(field ? placeOf(field, span) : { span }) };
}

/** Prepares the rules, so that a missing eval set or embedder fails now. */
export async function createLinter(
  rules: readonly Rule[],
  countRows?: (rule: Rule) => Promise<number | undefined>,
): Promise<Linter> {
  for (const rule of rules) await blaming(rule, () => rule.prepare?.({ countRows: async () => countRows?.(rule) }));
  return linterOf(rules);
}

function recordRulesIn(rules: readonly Rule[]): RecordRule[] {
  return rules.filter((rule) => "checkRecords" in rule).filter((rule) => !("check" in rule));
}

/** For rules that have been prepared. */
export function linterOf(rules: readonly Rule[]): Linter {
  const cheap = rules.filter((rule) => costOf(rule) === "text");
  const dear = ["embedding", "model"].flatMap((cost) => recordRulesIn(rules).filter((rule) => costOf(rule) === cost));
  const corpusRules = rules.filter((rule) => "fingerprint" in rule);

  let running: Rule | undefined;
  const watchdog = new Watchdog(
    (limitMs) =>
      new AgarError("runaway-rule", {
        problem: `Rule "${running?.id}" was stopped after ${Math.round(limitMs / 1000)} s.`,
        fix: "Look for a pattern that repeats a repetition, such as (a+)+ or (.*)*, and rewrite it.",
      }),
  );

  // Most other text is labels, which repeat from row to row.
  const isSureToPass = perKey((text) => cheap.every((rule) => !("check" in rule) || rule.mayFail?.(text) === false));

  function checkFields(textRules: readonly TextRule[], record: CorpusRecord): Finding[] {
    const findings: Finding[] = [];
    // Rules take a field in turn, because they share the work done on it.
    const { fields, others = [] } = record;
    for (let index = 0; index < fields.length + others.length; index++) {
      const field: OtherText = fields[index] ?? itemAt(others, index - fields.length);
      if (index >= fields.length && field.text.length < 100 && isSureToPass(field.text)) continue;
      let cleared: TextRule["mayFail"];
      for (const rule of textRules) {
        const { mayFail } = rule;
        if ((mayFail && mayFail === cleared) || !reads(rule, field)) continue;
        if ((rule.when || rule.unless) && !inScope(rule, record.labels)) continue;
        running = rule;
        if (mayFail && !mayFail(field.text)) {
          cleared = mayFail;
          continue;
        }
        const hits = rule.check(field.text, {
          field: fields[index] ?? { ...field, kind: field.kind ?? "text" },
          labels: record.labels,
        });
        if (hits.length === 0) continue;
        for (const hit of hits.slice(0, MAX_HITS_PER_FIELD)) {
          // A fault of a whole text, such as its length, is about the conversation alone.
          if (index >= fields.length && hit.start === hit.end) continue;
          findings.push({
            rule: rule.id,
            message: hit.message ?? rule.message ?? "Not allowed.",
            ...placeOf(field, hit),
          });
        }
      }
    }
    return findings;
  }

  function checkRecords(
    rule: RecordRule,
    records: readonly (CorpusRecord | undefined)[],
  ): Promise<[number, Report[]][]> {
    running = rule;
    return askInScope(rule, records, (scoped) => rule.checkRecords(scoped));
  }

  async function lint(records: readonly CorpusRecord[], { only, failFast }: LintOptions = {}): Promise<Finding[][]> {
    const chosen = only ? cheap.filter(only) : cheap;
    const textRules = chosen.filter((rule) => "check" in rule);
    const recordRules = recordRulesIn(chosen);
    const runCheap = (): [Finding[][], Promise<[number, Report[]][][]>] => {
      try {
        const found = records.map((record) => checkFields(textRules, record));
        return [found, Promise.all(recordRules.map((rule) => checkRecords(rule, records)))];
      } catch (error) {
        throw failure(running, error);
      }
    };
    const [findings, pending] = chosen.every((rule) => rule.linear)
      ? runCheap()
      : await watchdog.run(runCheap, charsIn(records));
    const add = (rule: Rule, answers: [number, Report[]][]): void => {
      for (const [index, reports] of answers) {
        for (const report of reports) findings[index]?.push(toFinding(rule, report, itemAt(records, index)));
      }
    };
    for (const [index, answers] of (await pending).entries()) add(itemAt(recordRules, index), answers);
    for (const rule of only ? dear.filter(only) : dear) {
      const open = records.map((record, index) => (failFast && findings[index]?.length ? undefined : record));
      add(rule, await checkRecords(rule, open));
    }
    return findings;
  }

  const eachPrint = <T>(prints: Prints, work: (rule: CorpusRule, held: NonNullable<Prints[number]>) => T[]): T[] =>
    corpusRules.flatMap((rule, index) => {
      const held = prints[index];
      return held ? blaming(rule, () => work(rule, held)) : [];
    });

  return {
    rules,
    lint,
    async fingerprint(records, only) {
      const prints = records.map((): Prints[number][] => []);
      for (const [position, rule] of corpusRules.entries()) {
        if (only && !only(rule)) continue;
        for (const [index, print] of await askInScope(rule, records, (scoped) => rule.fingerprint(scoped))) {
          itemAt(prints, index)[position] = { print, record: itemAt(records, index) };
        }
      }
      return prints;
    },
    compare: (prints) =>
      eachPrint(prints, (rule, { print, record }) => rule.compare(print).map((one) => toFinding(rule, one, record))),
    remember: (prints) => void eachPrint(prints, (rule, { print }) => [rule.remember(print)]),
  };
}

function charsIn(records: readonly CorpusRecord[]): number {
  let chars = 0;
  for (const record of records) for (const { text } of everyText(record)) chars += text.length;
  return chars;
}
