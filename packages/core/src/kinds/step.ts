import type { Random } from "../base/random.js";
import type { KeyPath } from "../base/validate.js";
import type { ChatMessage, ModelReply, ModelRequest } from "../model/model.js";
import type { ReplyFormat } from "../prompt/reply-format.js";
import type { Scope, Template } from "../prompt/template.js";
import type { Finding } from "../record/finding.js";
import type { Row } from "../record/record.js";

/** One kind of model call in a flavor: who is asked, what they are sent, and how the reply is read. */
export interface RequestPlan {
  role: string;
  /** Where its keys stand in the flavor. */
  path: KeyPath;
  maxTokens: number;
  format: ReplyFormat;
  templates: Template[];
  /** The variables that shape the request, and those among them that choose between wordings. */
  reads: string[];
  variesBy: string[];
  /** `turns` follow the flavor's own. */
  render(scope: Scope, turns?: readonly ChatMessage[]): ModelRequest;
}

export interface Rejection {
  findings: [Finding, ...Finding[]];
  /** Asking this stage again could put it right. */
  retryable: boolean;
  /** The reply at fault, where it never became part of the row. */
  reply?: string;
  row?: Row;
}

export function rejectionOf(
  findings: Finding[],
  retryable: boolean,
  evidence?: Pick<Rejection, "reply" | "row">,
): Rejection {
  return { findings: findings as Rejection["findings"], retryable, ...evidence };
}

/** What templates read as the stage's name, and as `NAME_EXTRA`. */
export interface Output {
  value: unknown;
  extras?: Row;
}

/** With `reply`, a retry can show the writer what was wrong. */
export interface Failure {
  rejection: Rejection;
  reply?: ModelReply;
}

/** Rejection is data: a stage gives its output or says why not. */
export type Outcome = Output | Failure;

export type Answer = { value: unknown; reply: ModelReply } | Failure;

export interface Retries {
  attempts: number;
  feedback: boolean;
}

/** Makes calls that are journalled, capped, paced and batched. On resume, each is answered from the journal. */
export interface Asker {
  /** A cut-off, refused, empty or unreadable reply comes back as a failure. */
  ask(plan: RequestPlan, request: ModelRequest): Promise<Answer>;
  /** Counts a reply that is about to be asked for again. */
  retried(finding: Finding): void;
}

/** All that a stage has of the engine, for one candidate. */
export interface Step extends Asker {
  /** The variables that templates see. */
  readonly scope: Scope;
  /** The same sequence for the same candidate. */
  random(): Random;
  /** Lints an output, so that the stage can try again. One that passes is final. An output returned unreviewed is linted too. */
  review(output: Output): Promise<Rejection | undefined>;
  /** Lints what there is so far of an output, under the rules that read one field at a time. */
  reviewPart(output: Output): Promise<Rejection | undefined>;
  /** How many findings a rule or grader has in each reply to a request. */
  countFindings(rule: string, request: ModelRequest, replies: string[]): Promise<number[]>;
}
