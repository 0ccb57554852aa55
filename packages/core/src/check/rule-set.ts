import { AgarError } from "../base/errors.js";
import { asPlain } from "../base/plain.js";
import type { Overrides } from "../flavor/overrides.js";
import { readBans } from "../lint/bans-file.js";
import { EVAL_OVERLAP } from "../lint/built-in/catalogue.js";
import { compileRules, withSetsApart } from "../lint/compile-rules.js";
import type { Rule } from "../lint/rule.js";
import type { RuleConfig } from "../lint/rule-config.js";
import { namedBuiltIns, type RuleChoice, tune } from "./choose-rules.js";
import { CorpusCalls, type SpendOptions } from "./corpus-calls.js";
import type { IdleRule } from "./coverage.js";
import type { Judgements } from "./judgements.js";

export interface RuleSet {
  rules: Rule[];
  /** Files that the rules read, which no output may replace. */
  inputs: string[];
  /** Whether this rule may find nothing to read, with only a warning. */
  mayIdle(idle: IdleRule): boolean;
  calls: CorpusCalls;
  /** Absent where there is no flavor, and so no judge. */
  judgements?: Judgements;
  close(): Promise<void>;
}

type PlainOptions = RuleChoice & SpendOptions & Pick<Overrides, "bans" | "against" | "rules">;

/** The rules of a check that has no flavor. */
export async function plainRules(corpus: string, options: PlainOptions): Promise<RuleSet> {
  const { bans = [], against = [] } = options;
  const own = options.rules?.map(asPlain) ?? [];
  const entries: { config: RuleConfig; at: (...keys: PropertyKey[]) => string }[] = bans
    .map(readBans)
    .flatMap(({ configs, locate }) => configs.map((config, index) => ({ config, at: locate.bind(null, index) })));
  if (against.length > 0) {
    const declared = entries.find(({ config }) => config.id === EVAL_OVERLAP)?.config;
    if (declared) declared.against = [declared.against ?? [], against].flat();
    else entries.push({ config: { id: EVAL_OVERLAP, against: [...against] }, at: () => "--against" });
  }
  const ids = [...entries.map(({ config }) => config), ...own].map(({ id }) => id);
  for (const config of namedBuiltIns(options, ids)) entries.push({ config, at: () => "--only" });
  if (entries.length + own.length === 0) {
    throw new AgarError("no-rules", {
      problem: "There are no rules to check.",
      fix: "Add --bans FILE, --against EVALSET, --flavor FLAVOR, or --only with a built-in such as near-duplicate.",
    });
  }
  const configs = entries.map(({ config }) => config);
  tune(configs, options);
  const locate = (index: number, ...keys: PropertyKey[]): string => entries[index]?.at(...keys) ?? "";
  const calls = new CorpusCalls(corpus, options);
  const context = { spender: calls, locate, resolve: (ref: string) => ref };
  const parts = configs.map((config) => withSetsApart(config, against));
  const [declared, widened] = [parts.map(([first]) => first), parts.flatMap((part) => part.slice(1))];
  const compiled = [...(await compileRules(declared, context)), ...(await compileRules(widened, context))];
  return {
    rules: [...compiled, ...own].filter(({ id }) => options.only?.includes(id) ?? true),
    inputs: [...bans, ...configs.flatMap((config) => config.against ?? [])],
    mayIdle: () => false,
    calls,
    close: () => calls.close(),
  };
}
