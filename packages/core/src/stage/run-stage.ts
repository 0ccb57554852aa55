import { type Random, seededRandom } from "../base/random.js";
import { givenBy, type WritingStage } from "../flavor/route.js";
import type { Answer, Output, Rejection, RequestPlan, Step } from "../kinds/step.js";
import type { ModelRequest } from "../model/model.js";
import type { Scope } from "../prompt/template.js";
import type { Row } from "../record/record.js";
import { type Asking, JournalledAsker } from "./asker.js";
import { recordOnce, type StageContext } from "./context.js";
import type { Extent } from "./gate.js";

/** Lints the variables that a stage has given: all of its output, or what there is so far. */
export type Review = (given: Row, extent: Extent) => Promise<Rejection | undefined>;

export type StageResult = { given: Row } | { rejection: Rejection; given?: Row };

class JournalledStep extends JournalledAsker implements Step {
  readonly scope: Scope;
  /** The variables of the output that has passed. */
  passed: Row | undefined;
  private lastAnswer: Promise<Answer> | undefined;
  private reviewedAt = 0;

  constructor(
    context: StageContext,
    asking: Asking,
    private readonly stage: WritingStage,
    private readonly lint: Review,
  ) {
    super(context, asking);
    this.scope = asking.scope;
  }

  random(): Random {
    return seededRandom(this.context.state.run.seed, this.asking.owner, this.stage.name);
  }

  override ask(plan: RequestPlan, request: ModelRequest): Promise<Answer> {
    this.assertOpen();
    this.lastAnswer = super.ask(plan, request);
    return this.lastAnswer;
  }

  countFindings(rule: string, request: ModelRequest, replies: string[]): Promise<number[]> {
    return this.context.gate.countFindings(rule, request, replies, this.scope, this.asking.owner);
  }

  reviewPart(output: Output): Promise<Rejection | undefined> {
    return this.lint(givenBy(this.stage, output), "part");
  }

  async review(output: Output): Promise<Rejection | undefined> {
    this.assertOpen();
    const { stage, calls } = this;
    const { owner: id, bucket } = this.asking;
    const only = stage.format && calls === this.reviewedAt + 1 ? await this.lastAnswer : undefined;
    this.reviewedAt = calls;
    // An output that is simply a reply is in the journal already.
    if (!stage.once && !(only && "value" in only && only.value === output.value)) {
      recordOnce(this.context, {
        type: "value",
        id,
        bucket,
        stage: stage.name,
        attempt: calls || 1,
        value: output.value,
      });
    }
    const given = givenBy(stage, output);
    const rejection = await this.lint(given, "whole");
    if (!rejection) this.passed = given;
    return rejection;
  }

  /** The last stage's row is accepted as it passes. */
  private assertOpen(): void {
    if (this.passed) throw new Error("An output has passed `review`, so the stage must return it.");
  }
}

/** Runs a stage's own code. Whatever that does, only an output that has passed its review comes out. */
export async function runStage(
  context: StageContext,
  stage: WritingStage,
  asking: Asking,
  review: Review,
): Promise<StageResult> {
  const step = new JournalledStep(context, asking, stage, review);
  const outcome = await stage.run(step);
  if (step.passed) return { given: step.passed };
  if ("rejection" in outcome) return { rejection: outcome.rejection };
  const [given, rejection] = [givenBy(stage, outcome), await step.review(outcome)];
  return rejection ? { rejection, given } : { given };
}
