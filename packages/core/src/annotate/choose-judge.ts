import { AgarError, suggest } from "../base/errors.js";
import type { Flavor } from "../flavor/flavor.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import type { JudgeConfig } from "../lint/judge-config.js";
import type { RuleConfig } from "../lint/rule-config.js";
import { loadRunFlavor } from "../run/frozen.js";
import { isRunFolder } from "../store/run-folder.js";
import { type Answers, answersOf } from "./answers.js";
import { flavorAsking, JUDGE_ROLE, questionRule } from "./question-rule.js";
import type { AnnotateOptions } from "./result.js";

interface ChosenJudge {
  flavor: Flavor;
  id: string;
  roles: string[];
  answers: Answers;
  /** Set for `ask`: the rule that was made of it. */
  question?: RuleConfig;
}

const FOR_ASK = { scale: "--scale", classes: "--classes", maxTokens: "--max-tokens", in: "--in" } as const;
const FOR_JUDGE = { judge: "--judge", flavor: "--flavor" } as const;
const ASK = 'Ask a question with --ask "…"';

function refuseFlags(options: object, flags: Record<string, string>, problem: string, fix: string): void {
  const [, at] = Object.entries(flags).find(([key]) => [Reflect.get(options, key) ?? []].flat().length > 0) ?? [];
  if (at) throw new AgarError("idle-flag", { at, problem, fix });
}

/** The judge of this id or, without one, the flavor's only judge. */
function judgeIn(flavor: Flavor, wanted: string | undefined): ChosenJudge {
  const { rules, bans, graders, stages } = flavor.config;
  const judges = [rules, bans, graders, ...stages.map((stage) => (stage.once ? [] : stage.rules))]
    .flat()
    .flatMap(({ id, judge }) => (judge ? { id, judge } : []));
  const ids = [...new Set(judges.map(({ id }) => id))];
  const chosen = judges.filter(({ id }) => (wanted === undefined ? ids.length === 1 : id === wanted));
  const [first] = chosen;
  const roles = [...new Set(chosen.map(({ judge }) => judge.model))];
  if (first) return { flavor, id: first.id, roles, answers: answersOf(first.judge) };
  if (ids.length === 0) throw new AgarError("unknown-judge", { problem: "This flavor has no judge.", fix: `${ASK}.` });
  throw new AgarError(
    "unknown-judge",
    wanted === undefined
      ? { problem: "This flavor has several judges.", fix: `${ASK}, or give --judge one of: ${ids.join(", ")}.` }
      : { at: "--judge", problem: `This flavor has no judge "${wanted}".`, fix: suggest(wanted, ids) },
  );
}

/** The judge that an annotation asks: one made of its question, or a flavor's. */
export async function chooseJudge(corpus: string, options: AnnotateOptions): Promise<ChosenJudge> {
  const { ask, flavor, model, models, set, presets, trust } = options;
  if (ask !== undefined) {
    refuseFlags(options, FOR_JUDGE, "It is for a flavor's judge, and --ask makes its own.", "Leave one of them out.");
    const question = questionRule({ ...options, ask });
    const answers = answersOf({ ...(question.judge as JudgeConfig), pass: undefined });
    return { flavor: await flavorAsking([question], options), id: question.id, roles: [JUDGE_ROLE], answers, question };
  }
  if (flavor === undefined && !isRunFolder(corpus)) {
    const fix = `${ASK}, or name a flavor's judge with --flavor FLAVOR --judge RULE.`;
    throw new AgarError("no-question", { problem: "There is nothing to ask.", fix });
  }
  refuseFlags(options, FOR_ASK, "It shapes a question, and none is asked.", `${ASK}, or change the judge with --set.`);
  const overrides = { model, models, set, presets, trust };
  const loading = isRunFolder(corpus)
    ? loadRunFlavor(corpus, { ...overrides, flavor })
    : loadFlavor(flavor ?? "", overrides);
  return judgeIn(await loading, options.judge);
}
