import { z } from "zod";
import { AgarError, messageOf, type Problem, suggest } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { asPlain } from "../base/plain.js";
import type { EmbedContext } from "../embed/embedder.js";
import { BUILT_IN, EVAL_OVERLAP, evalOverlap } from "./built-in/catalogue.js";
import { type Fault, tryExamples } from "./examples.js";
import { onlyLabels } from "./judge-config.js";
import { compilePattern } from "./patterns.js";
import { PhraseBook } from "./phrases.js";
import type { Check, CheckFactory, RecordRule, Report, Rule, TextRule } from "./rule.js";
import { listOf, type RuleConfig } from "./rule-config.js";
import { allowing, wordingCheck } from "./wording-check.js";

export type { Check, CheckFactory };

interface CompileContext extends EmbedContext {
  /** Gives `file:line` for a rule, or for one of its keys. */
  locate: (index: number, ...keys: PropertyKey[]) => string;
  /** Turns an entry of `against` into a path or a URL. */
  resolve: (ref: string) => string;
  /** The flavor's own checks. One of these takes the place of a built-in of the same name. */
  checks?: Record<string, CheckFactory>;
  judge?: (config: RuleConfig, index: number) => RecordRule["checkRecords"] | undefined;
}

const MAX_PHRASES = 50_000;
const WORDING_KEYS = ["ban", "ban_patterns", "require", "require_patterns", "length"] as const;

function keysOf<Key extends keyof RuleConfig>(config: RuleConfig, keys: readonly Key[]): Key[] {
  return keys.filter((key) => config[key] !== undefined);
}

/** The name of the coded check that a rule uses, if it uses one. */
export function checkNameOf(config: RuleConfig): string | undefined {
  if (config.judge || keysOf(config, WORDING_KEYS).length > 0) return undefined;
  return config.use ?? (config.against ? EVAL_OVERLAP : config.id);
}

/**
 * Eval sets that the caller names are searched for everywhere, whichever rows and fields the rule that they joined reads. Gives
 * the rule without them and, if that leaves it sets of its own, a second rule for them.
 */
export function withSetsApart(config: RuleConfig, named: readonly string[]): [RuleConfig, ...RuleConfig[]] {
  const { id, options, message } = config;
  const own = listOf(config.against).filter((set) => !named.includes(set));
  const isNarrow = config.in ?? config.when ?? config.unless;
  if (id !== EVAL_OVERLAP || !isNarrow || own.length === listOf(config.against).length) return [config];
  if (own.length === 0) return [{ ...config, in: undefined, when: undefined, unless: undefined }];
  return [
    { ...config, against: own },
    { id, against: [...named], options, message },
  ];
}

/** A key that would do nothing is a fault, since its author believes that it does something. */
function* faultsOf(config: RuleConfig, known: readonly string[]): Generator<Fault> {
  const name = checkNameOf(config);
  const [job, rival] = [keysOf(config, WORDING_KEYS)[0] ?? [], keysOf(config, ["judge", "use"])].flat();
  if (rival) yield { keys: [rival], problem: `It has both "${job}" and "${rival}".`, fix: "Make them two rules." };
  if (name !== undefined && !known.includes(name)) {
    yield config.use
      ? { keys: ["use"], problem: `There is no check "${name}".`, fix: suggest(name, known) }
      : {
          keys: [],
          problem: "It has nothing to check.",
          fix: `Give it ban, require, length, use or judge, or the id of a check. ${suggest(name, known)}`,
        };
  }
  if (name === EVAL_OVERLAP && !config.against) {
    yield { keys: [], problem: "It names no eval set.", fix: "Add against: [FILE], or pass --against FILE." };
  }
  const idle = keysOf(config, [
    ...(name === undefined ? (["options"] as const) : []),
    ...(name === EVAL_OVERLAP ? [] : (["against"] as const)),
    ...(config.require || config.require_patterns ? [] : (["match"] as const)),
  ]);
  for (const key of idle) yield { keys: [key], problem: `"${key}" does nothing in this rule.`, fix: "Remove it." };

  const { min_chars = 0, max_chars = Infinity, min_words = 0, max_words = Infinity } = config.length ?? {};
  if (min_chars > max_chars || min_words > max_words || (config.length && Object.keys(config.length).length === 0)) {
    yield {
      keys: ["length"],
      problem: "Its length has no bounds, or impossible ones.",
      fix: "Give a min, a max, or a min below a max.",
    };
  }
  if (listOf(config.ban).length > MAX_PHRASES) {
    yield { keys: ["ban"], problem: `It has more than ${MAX_PHRASES} phrases.`, fix: "Check with a part at a time." };
  }
  for (const key of keysOf(config, ["ban_patterns", "allow_patterns", "require_patterns"])) {
    for (const [index, pattern] of listOf(config[key]).entries()) {
      const fix = "Write a JavaScript regular expression in single quotes, with no slashes round it and no (?i).";
      try {
        // In double quotes YAML reads \b as a backspace, and the pattern would then match nothing.
        if (/[\b]|^\/.+\/[gimsu]+$/.test(pattern)) throw new Error(`${JSON.stringify(pattern)} would match nothing.`);
        compilePattern(pattern);
      } catch (error) {
        yield { keys: [key, index], problem: messageOf(error), fix };
      }
    }
  }
}

function thrownFaults(error: unknown): Fault[] {
  if (!(error instanceof z.ZodError)) return [{ keys: [], problem: messageOf(error) }];
  return error.issues.map((issue) => {
    const keys = ["options", ...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
    return { keys, problem: `"${keys.join(".")}" is not valid.`, fix: issue.message };
  });
}

function withMessage(check: Check, message: string): Check {
  const reword = <T extends { message?: string }>(reports: readonly T[]): (T & Report)[] =>
    reports.map((report) => ({ ...report, message }));
  if ("check" in check) return { ...check, check: (text, context) => reword(check.check(text, context)) };
  if ("compare" in check) return { ...check, compare: (print) => reword(check.compare(print)) };
  return { ...check, checkRecords: async (records) => (await check.checkRecords(records)).map(reword) };
}

function checkOf(config: RuleConfig, index: number, context: CompileContext, book: PhraseBook): Check {
  const name = checkNameOf(config);
  if (name === undefined && !config.judge) return wordingCheck(config, book);
  const options = config.options ?? {};
  let check: Check;
  if (name === undefined) {
    const checkRecords = context.judge?.(config, index);
    if (!checkRecords) throw new Error("A judge needs a flavor's models. Move the rule into a flavor.");
    check = {
      cost: "model",
      onlyLabels: config.judge && onlyLabels(config.judge),
      checkRecords,
    };
  } else {
    const own = context.checks?.[name];
    check = own
      ? asPlain(own(options))
      : (BUILT_IN[name]?.(options) ?? evalOverlap(options, listOf(config.against).map(context.resolve), context));
  }
  if (config.allow === undefined && config.allow_patterns === undefined) return check;
  if (!("check" in check)) throw new Error('"allow" does nothing in this rule. Remove it.');
  const linear = check.linear && !config.allow_patterns;
  return { ...check, linear, check: allowing(config, book, check.check as TextRule["check"]) };
}

function ruleOf(config: RuleConfig, check: Check): Rule {
  const { id, message, when = check.when, unless = check.unless } = config;
  const kinds = config.in === undefined ? check.in : [config.in].flat();
  return { ...(message ? withMessage(check, message) : check), id, in: kinds, when, unless } as Rule;
}

/** Turns configs into rules, in order, and tries their examples. It reports every fault at once, and loads nothing. */
export async function compileRules(configs: readonly RuleConfig[], context: CompileContext): Promise<Rule[]> {
  const known = [...Object.keys({ ...context.checks, ...BUILT_IN }), EVAL_OVERLAP];
  const book = new PhraseBook();
  const problems: Problem[] = [];
  const compiled: { rule: Rule; config: RuleConfig; index: number }[] = [];
  const blame = (index: number, { keys, problem, fix }: Fault): void => {
    problems.push({ at: context.locate(index, ...keys), problem: `Rule "${configs[index]?.id}": ${problem}`, fix });
  };
  for (const [index, config] of configs.entries()) {
    const faults = [...faultsOf(config, known)];
    const first = configs.findIndex(({ id }) => id === config.id);
    if (first < index) {
      faults.push({ keys: ["id"], problem: `${context.locate(first)} has the same id.`, fix: "Rename one of them." });
    }
    try {
      if (faults.length === 0)
        compiled.push({ rule: ruleOf(config, checkOf(config, index, context, book)), config, index });
    } catch (error) {
      faults.push(...thrownFaults(error));
    }
    for (const fault of faults) blame(index, fault);
  }
  const trials = compiled.map(({ rule, config }) => tryExamples(rule, config).catch(thrownFaults));
  for (const [position, faults] of (await Promise.all(trials)).entries()) {
    for (const fault of faults) blame(itemAt(compiled, position).index, fault);
  }
  if (problems.length > 0) throw new AgarError("invalid-rule", problems);
  return compiled.map(({ rule }) => rule);
}
