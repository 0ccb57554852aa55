import { type Answer, type Asker, type RequestPlan, rejectionOf } from "../kinds/step.js";
import { ModelError, type ModelReply, type ModelRequest } from "../model/model.js";
import type { Scope } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import { recordOnce, type StageContext } from "./context.js";
import { withReasoningApart } from "./reasoning-apart.js";
import { lackOfReasoning } from "./required-reasoning.js";

export interface Asking {
  /** A candidate, or a call that serves many. */
  owner: string;
  bucket?: string;
  stage: string;
  scope: Scope;
  hint?: string;
}

function failed(rule: string, message: string, retryable: boolean, reply?: ModelReply): Answer {
  return { reply, rejection: rejectionOf([{ rule, message }], retryable, { reply: reply?.text }) };
}

/** One call, with its reply read. A cut-off reply is never parsed, so that it is blamed on the token cap. */
async function askOnce(
  context: StageContext,
  { owner, bucket, stage, scope, hint }: Asking,
  plan: RequestPlan,
  request: ModelRequest,
  attempt: number,
): Promise<Answer> {
  const model = context.cast.forRole(plan.role, scope);
  let reply: ModelReply;
  try {
    reply = await context.calls.ask({ owner, bucket, stage, attempt, request, model, hint });
  } catch (error) {
    if (error instanceof ModelError) return failed("request-failed", error.message, false);
    throw error;
  }
  reply = withReasoningApart(reply, request, plan.format.tags);
  if (reply.stop === "length") return failed("truncated", `Cut off at ${request.maxTokens} tokens.`, false, reply);
  if (reply.stop === "refusal")
    return failed(
      "refused",
      `The model refused${reply.refusalCategory ? ` (${reply.refusalCategory})` : ""}.`,
      false,
      reply,
    );
  const hasReasoning = /\S/.test(reply.reasoning ?? "");
  if (!/\S/.test(reply.text) && !reply.toolCalls?.length)
    return failed(
      "empty",
      hasReasoning ? "The reply has reasoning, but no answer." : "The reply is empty.",
      true,
      reply,
    );
  const lack =
    request.reasoning && lackOfReasoning(context, { owner, stage, role: plan.role, model: model.name }, hasReasoning);
  // Without `reply` there is no feedback, which would only bring imitation reasoning into the answer.
  if (lack) return { rejection: rejectionOf([lack], true, { reply: reply.text }) };
  const parsed = plan.format.parse(reply.text);
  return "fault" in parsed ? failed("unparseable", parsed.fault, true, reply) : { value: parsed.value, reply };
}

/** Numbers one owner's calls in the order that they are asked, so that the same steps find them again after a resume. */
export class JournalledAsker implements Asker {
  protected calls = 0;
  private retries = 0;

  constructor(
    protected readonly context: StageContext,
    protected readonly asking: Asking,
  ) {}

  ask(plan: RequestPlan, request: ModelRequest): Promise<Answer> {
    return askOnce(this.context, this.asking, plan, request, ++this.calls);
  }

  retried({ rule }: Finding): void {
    const { owner: id, stage } = this.asking;
    recordOnce(this.context, { type: "retry", id, stage, attempt: ++this.retries, rule });
  }
}
