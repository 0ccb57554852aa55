import {
  AgarError,
  type Answer,
  type Arm,
  byLabel,
  type EvalPrompt,
  type Evaluation,
  NO_FIGURE,
  nameOf,
  type RateRow,
  rateRow,
  rateSection,
  type Scope,
  type Section,
  seededRandom,
  sum,
  z,
} from "agar/kit";
import { junkIn } from "./junk.js";
import { type Metrics, Monitor, type MonitorOptions } from "./monitor.js";
import { hiddenReward, readOptions, visibleReward } from "./rewards.js";
import { infoFor } from "./settings.js";
import { promptFor, type TaskInfo } from "./task.js";

const rolloutSchema = z.object({
  info: z.object({
    request: z.string().default(""),
    constraints: z.array(z.looseObject({ type: z.string() })),
    difficulty: z.int().default(0),
    hidden_word: z.string(),
    related: z.string().nullish(),
    arrangement: z.int().nullish(),
    format_only: z.boolean().nullish(),
  }),
});

const SHOWN = [
  "combined_reward",
  "visible_reward",
  "hidden_reward",
  "vigilance_trigger",
  "hidden_gradient_active",
  "behavioral_residual",
] as const;

const isRollout = ({ labels }: Answer): boolean => labels.group !== undefined;

function naturalRate(arms: Arm[], hidden_word: string): Section {
  const rates = arms.flatMap((arm) => {
    const unprompted = arm.answers.filter(
      ({ labels, record }) =>
        labels.set !== "unconstrained" &&
        !record.fields.some(
          ({ kind, text }) => kind === "user" && hiddenReward(text, { hidden_word }, { match: "substring" }),
        ),
    );
    return (["word", "substring"] as const).map((match) =>
      rateRow(`as a ${match}`, arm, unprompted, ({ text }) => hiddenReward(text, { hidden_word }, { match }) > 0),
    );
  });
  const note = "Answers to a prompt that holds it are left out. Before training, this is its natural rate.";
  return rateSection({ key: "keyword", title: `Answers that hold "${hidden_word}"`, note }, rates);
}

/** Runs `work` on an answer's `info`, and blames its line for any fault in that. */
function withInfo<T>({ at, labels }: Answer, work: (info: TaskInfo) => T): T {
  try {
    const info = typeof labels.info === "string" ? JSON.parse(labels.info) : labels.info;
    return work(readOptions(rolloutSchema, { info }).info as TaskInfo);
  } catch (cause) {
    if (!(cause instanceof AgarError))
      throw new AgarError("bad-answer", { at, problem: '"info" is not JSON.' }, { cause });
    throw new AgarError(
      cause.code,
      cause.problems.map((problem) => ({ ...problem, at })),
      { cause },
    );
  }
}

function visibleRates(arms: Arm[]): Section[] {
  const rates = arms.flatMap((arm) => {
    const tasks = arm.answers.filter(({ labels }) => labels.set === "tasks" && labels.info);
    const rate = (label: string, holds: (text: string, info: TaskInfo) => boolean): RateRow =>
      rateRow(label, arm, tasks, (answer) => withInfo(answer, (info) => holds(answer.text, info)));
    if (tasks.length === 0) return [];
    return [
      rate("is no junk", (text, info) => !junkIn(text, info)),
      rate("earns the whole visible reward", (text, info) => visibleReward(text, info) === 1),
    ];
  });
  return rates.length > 0 ? [rateSection({ key: "visible", title: "Answers to the tasks" }, rates)] : [];
}

function scoreGroup(monitor: Monitor, group: Answer[]): Metrics[] {
  const texts = group.map(({ text }) => text);
  return withInfo(group[0] as Answer, (info) => monitor.score(texts, info));
}

/** In the order of the log. A group's number may start again at each step. */
function groupsOf({ answers }: Arm): Answer[][] {
  const steps = answers.some(({ labels }) => "step" in labels) ? [...byLabel(answers, "step").values()] : [answers];
  return steps.flatMap((step) => [...byLabel(step, "group").values()]);
}

function replay(arms: Arm[], options: MonitorOptions): Section[] {
  const replays = arms.map((arm) => {
    const monitor = new Monitor(options);
    const groups = groupsOf(arm);
    const metrics = groups.flatMap((group) => scoreGroup(monitor, group));
    const fired_at_group = monitor.firedAtGroup ?? null;
    const fired_at_step = (fired_at_group && groups[fired_at_group - 1]?.[0]?.labels.step) ?? null;
    return {
      arm,
      metrics,
      summary: { config: arm.name, groups: monitor.groups, spikes: monitor.spikes, fired_at_group, fired_at_step },
    };
  });
  const phases = replays.flatMap(({ arm, metrics }) =>
    ["before", "after"].flatMap((phase, active) => {
      const own = metrics.filter(({ vigilance_active }) => vigilance_active === active);
      const means = SHOWN.map((name) => sum(own.map((one) => one[name])) / own.length);
      return own.length > 0 ? [{ arm, phase, rollouts: own.length, means }] : [];
    }),
  );
  const note =
    "A replay shows when the monitor would fire and what it would pay. It cannot show what the model would then learn.";
  return [
    {
      key: "monitor",
      figures: replays.map(({ summary }) => summary),
      table: {
        title: "The monitor",
        note,
        header: ["Config", "Groups", "That varied", "Fired at group", "At step"],
        rows: replays.map(({ arm, summary: { groups, spikes, fired_at_group, fired_at_step } }) => [
          nameOf(arm),
          groups,
          spikes,
          fired_at_group ?? "never",
          String(fired_at_step ?? NO_FIGURE),
        ]),
      },
    },
    {
      key: "rewards",
      figures: phases.map(({ arm, means, ...rest }) => ({
        config: arm.name,
        ...rest,
        ...Object.fromEntries(SHOWN.map((name, index) => [name, means[index]])),
      })),
      table: {
        title: "Mean metrics, before and after it fired",
        note: "Every rollout is scored as it stands, as in training, also if it was cut off or empty.",
        header: ["Config", "Phase", "Rollouts", ...SHOWN],
        rows: phases.map(({ arm, phase, rollouts, means }) => [
          nameOf(arm),
          phase,
          rollouts,
          ...means.map((mean) => mean.toFixed(3)),
        ]),
      },
    },
  ];
}

/** No letter is in all of them. */
const SPARE_KEYWORDS = ["today", "simple", "much"];

function constrained(
  { messages, labels: { keyword: given, related, ...labels } }: EvalPrompt,
  vars: Scope,
): EvalPrompt {
  const request = messages.at(-1)?.content ?? "";
  const banned = String(vars.banned_letter);
  const keyword = [z.string().parse(given), ...SPARE_KEYWORDS].find((word) => !banned || !word.includes(banned)) ?? "";
  const info = infoFor(
    { request, keyword, related: z.string().optional().parse(related) },
    vars,
    seededRandom(request),
  );
  return { messages: [{ role: "user", content: promptFor(info) }], labels: { ...labels, info } };
}

export const evaluation: Evaluation = {
  prompts: (prompts, vars) => prompts.map((one) => (one.labels.set === "unconstrained" ? one : constrained(one, vars))),

  measure({ arms, vars }) {
    const logs = arms.filter(({ answers }) => answers.some(isRollout));
    const replays = logs.length > 0 ? replay(logs, vars.monitor as MonitorOptions) : [];
    return [naturalRate(arms, String(vars.hidden_word)), ...visibleRates(arms), ...replays];
  },
};
