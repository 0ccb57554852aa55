import { AgarError, type Problem, suggest } from "../base/errors.js";
import { isPerField } from "../lint/linter.js";
import type { Rule } from "../lint/rule.js";
import type { CorpusRecord, FieldKind } from "../record/record.js";
import { inScope } from "../record/selector.js";
import { everyText } from "../record/shapes.js";

export interface IdleRule extends Problem {
  rule: Rule;
  /** What no row has. A slice of a corpus may well lack a label's value. */
  lacks: "field" | "label" | "value";
}

export function refuseIdle(corpus: string, idle: readonly IdleRule[]): void {
  if (idle.length === 0) return;
  throw new AgarError(
    "idle-rule",
    idle.map(({ problem, fix }) => ({ at: corpus, problem, fix })),
  );
}

const MAX_LABELS = 1000;

/** Finds the rules that never had anything to read, whose silence is no evidence. */
export class Coverage {
  private idle: readonly Rule[];
  /** Rules that share an id are one rule to the user. */
  private readonly used = new Set<string>();
  private readonly selected = new Set<Rule>();
  private readonly kinds = new Set<FieldKind>();
  private readonly labels = new Set<string>();

  constructor(rules: readonly Rule[]) {
    this.idle = rules;
  }

  add(record: CorpusRecord): void {
    if (this.idle.length === 0) return;
    for (const { kind } of record.fields) this.kinds.add(kind);
    if (this.labels.size < MAX_LABELS) for (const label in record.labels) this.labels.add(label);
    this.idle = this.idle.filter((rule) => {
      if (!inScope(rule, record.labels)) return true;
      this.selected.add(rule);
      const texts = isPerField(rule) ? everyText(record) : record.fields;
      if (!texts.some(({ kind }) => !rule.in || (kind && rule.in.includes(kind)))) return true;
      this.used.add(rule.id);
      return false;
    });
  }

  idleRules(): IdleRule[] {
    return this.idle
      .filter(({ id }) => !this.used.has(id))
      .map((rule) => {
        const name = `Rule "${rule.id}" checked nothing`;
        if (this.selected.has(rule)) {
          const problem = `${name}: no row in its scope has any ${rule.in?.join(" or ") ?? "text"} field.`;
          const fix = `The rows have: ${[...this.kinds].join(", ") || "no text"}. Change its "in", or leave it out with --only.`;
          return { rule, lacks: "field", problem, fix };
        }
        const missing = Object.keys(rule.when ?? {}).find((label) => !this.labels.has(label));
        if (missing === undefined) {
          const scope = JSON.stringify({ when: rule.when, unless: rule.unless });
          return { rule, lacks: "value", problem: `${name}: no row matches ${scope}.`, fix: "Check its values." };
        }
        const hint = this.labels.size > 0 ? suggest(missing, [...this.labels]) : "The rows have no labels.";
        const fix = `${hint} Or leave the rule out with --only.`;
        return { rule, lacks: "label", problem: `${name}: no row has the label "${missing}".`, fix };
      });
  }
}
