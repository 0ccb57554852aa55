import { AgarError } from "../base/errors.js";
import { shortHash } from "../base/hash.js";
import { stringifyJson } from "../base/json.js";
import type { KeyPath } from "../base/validate.js";
import type { RequestPlan } from "../kinds/step.js";
import type { JudgeConfig } from "../lint/judge-config.js";
import type { RecordRule, Report } from "../lint/rule.js";
import type { RuleConfig } from "../lint/rule-config.js";
import { savedKeys } from "../lint/rule-config.js";
import { withLastParagraph } from "../model/last-paragraph.js";
import { ModelError, type ModelReply, type ModelRequest } from "../model/model.js";
import { type CorpusRecord, FIELD_KINDS, type FieldKind, type Labels } from "../record/record.js";
import { textsOf } from "../record/shapes.js";
import { type FlavorParts, modelAxisOf, scopeOf } from "./parts.js";
import { type Question, questionOf } from "./question.js";
import { compileRequest } from "./request.js";
import { transcriptOf } from "./transcript.js";
import { compileTree } from "./tree.js";
import { readVerdict, type Verdict } from "./verdict.js";

const TRIES = 3;
const REMINDER = "Give only your own verdict, in your own words, with no text around it. Quote no JSON.";

export interface JudgeCall {
  /** The same for every row, so one text is never judged twice. */
  owner: string;
  stage: string;
  attempt: number;
  /** The id of the row, for the journal. */
  row: string | undefined;
  role: string;
  /** Says which of the role's models is to answer, as a slot's values do. */
  values: Labels;
  request: ModelRequest;
  hint?: string;
}

/** How a judge reaches its model. */
export type AskRole = (call: JudgeCall) => Promise<ModelReply>;

export interface Judgement extends Verdict {
  /** Its id, or its file and line if it has none. */
  row: string | undefined;
  rule: string;
}

export interface JudgePlan extends RequestPlan {
  question: Question;
  kinds: readonly FieldKind[];
}

export interface JudgeContext {
  ask: AskRole;
  /** What a judge's silence means: the row is rejected, or the job fails. It never passes. */
  noVerdict: "reject" | "error";
  /** Numbers the rows that no plan has given to one of a role's models, from 0. The models take turns. */
  turnOf?(record: CorpusRecord): number | undefined;
  onJudgement?(judgement: Judgement): void;
}

/** For a job that compiles rules, and runs only those that need no model. */
export const NO_JUDGES: JudgeContext = {
  ask: () => Promise.reject(new Error("No judge runs in this job.")),
  noVerdict: "error",
};

export const JUDGE_VARIABLES: readonly string[] = ["transcript", ...FIELD_KINDS];

export function compileJudgeRequest(source: FlavorParts, config: RuleConfig, path: KeyPath): JudgePlan {
  const judge = config.judge as JudgeConfig;
  const { model, prompt, max_tokens = 600, temperature = 0, reasoning = false } = judge;
  const rubric = compileTree(judge.rubric, [...path, "judge", "rubric"], source.locate).render({ scope: source.vars });
  const question = questionOf({ ...judge, rubric: rubric as JudgeConfig["rubric"] });
  const call = { model, prompt, max_tokens, temperature, reasoning };
  return {
    ...compileRequest(source, call, [...path, "judge"], question.format),
    question,
    kinds: [config.in ?? FIELD_KINDS].flat(),
  };
}

/** A planned row names its judge. Any other goes by its text, so it meets the same judge in every command. */
function judgeFor({ config }: FlavorParts, role: string, record: CorpusRecord, turnOf: JudgeContext["turnOf"]): Labels {
  const models = [config.models[role]].flat().length;
  if (models === 1) return {};
  const axis = modelAxisOf(role);
  const planned = Number(record.labels[axis]);
  if (Number.isInteger(planned) && planned > 0) return { [axis]: planned };
  const turn = turnOf?.(record) ?? Number.parseInt(shortHash(transcriptOf(record)).slice(0, 8), 16);
  return { [axis]: 1 + (turn % models) };
}

export function isNoVerdict({ detail }: Report): boolean {
  return detail?.verdict === "none";
}

/** At temperature 0, the same request would bring the same unreadable reply. */
function reminded(request: ModelRequest, { key }: Question): Pick<JudgeCall, "request" | "hint"> {
  const messages = withLastParagraph(request.messages, REMINDER);
  // A small model takes the reminder to mean a bare "4".
  const hint = `Your verdict is itself a JSON object, with both keys inside it: {"reason": …, "${key}": …}`;
  return { request: { ...request, messages }, hint };
}

/** Asks one question of rows. It knows nothing of what is done with the answers. */
export class Judge {
  private readonly saved: string[];

  constructor(
    private readonly source: FlavorParts,
    readonly id: string,
    private readonly plan: JudgePlan,
    private readonly context: JudgeContext,
  ) {
    this.saved = savedKeys(source.config);
  }

  /** The verdict, or why there is none after every try. */
  async verdictOn(record: CorpusRecord): Promise<Verdict | { fault: string }> {
    const { source, plan } = this;
    // A saved row has labels that its candidate lacked, and must get the same verdict.
    const labels = Object.fromEntries(Object.entries(record.labels).filter(([key]) => !this.saved.includes(key)));
    const texts = FIELD_KINDS.map((kind) => [kind, textsOf(record, [kind]).join("\n\n")]);
    const values = judgeFor(source, plan.role, record, this.context.turnOf);
    const scope = { ...scopeOf(source, { ...labels, ...values }), ...source.vars, ...Object.fromEntries(texts) };
    const request = plan.render({ ...scope, transcript: transcriptOf(record, plan.kinds) });
    const shown = [
      ...record.fields.map(({ text }) => text),
      stringifyJson([labels, record.messages?.map(({ tool_calls }) => tool_calls)]),
    ];
    for (let attempt = 1; ; attempt++) {
      const call = {
        row: record.id,
        values,
        attempt,
        ...(attempt === 1 ? { request } : reminded(request, plan.question)),
      };
      const verdict = await this.ask(call, shown);
      if (!("fault" in verdict) || attempt === TRIES) return verdict;
    }
  }

  /** The judge as a rule. */
  readonly checkRecords: RecordRule["checkRecords"] = async (records) => {
    const reports = (verdict: Verdict | { fault: string }): Report[] => {
      if ("fault" in verdict) return [this.silence(verdict.fault)];
      const { key, describe } = this.plan.question;
      const { pass, value, reason } = verdict;
      const detail = typeof value === "boolean" ? undefined : { detail: { [key]: value } };
      return pass ? [] : [{ message: describe(value) + reason, ...detail }];
    };
    const judged = await Promise.all(
      records.map(async (record) => {
        const verdict = await this.verdictOn(record);
        return { row: record.id, verdict, found: reports(verdict) };
      }),
    );
    for (const { row, verdict } of judged) {
      if (!("fault" in verdict)) this.context.onJudgement?.({ row, rule: this.id, ...verdict });
    }
    return judged.map(({ found }) => found);
  };

  private silence(fault: string): Report {
    const problem = `The judge gave no verdict. ${fault}`;
    if (this.context.noVerdict === "reject") return { message: problem, detail: { verdict: "none" } };
    throw new AgarError("no-verdict", { problem, fix: "Raise the judge's max_tokens, or give it another model." });
  }

  private async ask(
    call: Omit<JudgeCall, "owner" | "stage" | "role">,
    shown: string[],
  ): Promise<Verdict | { fault: string }> {
    const { role, question } = this.plan;
    try {
      const { text, stop = "end" } = await this.context.ask({
        owner: "judge",
        stage: `judge:${this.id}`,
        role,
        ...call,
      });
      return stop === "end" ? readVerdict(text, shown, question) : { fault: `It stopped on ${stop}.` };
    } catch (error) {
      if (error instanceof ModelError) return { fault: error.message };
      throw error;
    }
  }
}
