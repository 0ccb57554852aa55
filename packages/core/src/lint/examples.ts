import type { CorpusRecord, FieldKind, Labels } from "../record/record.js";
import { costOf, createLinter } from "./linter.js";
import type { Rule } from "./rule.js";
import type { RuleConfig } from "./rule-config.js";

/** What is wrong with a rule, and under which of its keys. */
export interface Fault {
  keys: PropertyKey[];
  problem: string;
  fix?: string;
}

function recordOf(kind: FieldKind, text: string, labels: Labels): CorpusRecord {
  const record = { id: undefined, fields: [{ kind, path: kind, text }], labels };
  if (kind === "text") return { ...record, text };
  if (kind === "reasoning")
    return { ...record, messages: [{ role: "assistant", content: "", reasoning_content: text }] };
  return { ...record, messages: [{ role: kind === "rejected" ? "assistant" : kind, content: text }] };
}

/** Tries a cheap rule on its own examples. An example without labels is taken to be in the rule's scope. */
export async function tryExamples(rule: Rule, config: RuleConfig): Promise<Fault[]> {
  if (costOf(rule) !== "text" || rule.prepare) return [];
  const scoped = await createLinter([rule]);
  const unscoped = await createLinter([{ ...rule, when: undefined, unless: undefined }]);
  const trials = (["valid", "invalid"] as const).flatMap((key) =>
    (config[key] ?? []).map(async (given, index): Promise<Fault[]> => {
      const example = typeof given === "string" ? { text: given } : given;
      const record = recordOf(example.in ?? rule.in?.[0] ?? "assistant", example.text, example.labels ?? {});
      const [finding] = (await (example.labels ? scoped : unscoped).lint([record])).flat();
      if ((key === "invalid") === Boolean(finding)) return [];
      const problem = finding
        ? `It fails the valid example "${example.text}": ${finding.match ? `"${finding.match}"` : finding.message}`
        : `It passes the invalid example "${example.text}".`;
      return [{ keys: [key, index], problem, fix: "Change the rule or the example." }];
    }),
  );
  return (await Promise.all(trials)).flat();
}
