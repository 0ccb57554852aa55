import { AgarError, messageOf, Stop } from "../base/errors.js";
import { currentJob } from "../base/job.js";
import { redact } from "../base/secrets.js";
import { sum } from "../base/tally.js";
import { ModelError, type ModelReply, type ModelRequest, type OpenedModel } from "../model/model.js";
import type { CallContext } from "./context.js";
import type { CallLabel } from "./events.js";
import type { Ending } from "./halt.js";
import { Limiter } from "./limiter.js";
import { failureEvent, fatalStop, mayBeBilled, receiptEvent, replyEvent, type SentCall } from "./outcome.js";
import { Probation } from "./probation.js";
import { Quotes } from "./quotes.js";
import { backoffMs, Deadline, FEW_CALLS } from "./retry.js";
import { WarmUp } from "./warm-up.js";

/** A call whose own faults reach this count is given up. One that may be billed counts three times. */
const MAX_STRIKES = 10;
const MAX_THROWS = 5;
const MIN_GRACE_MS = 10_000;
const NOTICE_INTERVAL_MS = 30_000;

/** One call, across its tries. */
interface OnlineCall extends SentCall {
  request: ModelRequest;
  tokens: number;
  failures: number;
  strikes: number;
  throws: number;
  /** The model's count of replies when this call last failed. */
  repliesSeen: number;
}

/** Services count the token cap against their limit before they answer. */
function limitTokens({ messages, maxTokens }: ModelRequest): number {
  return maxTokens + sum(messages.map(({ content }) => Math.ceil(content.length / 4)));
}

/** One model's online calls: budget, cache warm-up, limiter, provider, and the only retry loop. */
export class OnlineModel {
  private readonly limiter: Limiter;
  private readonly quotes: Quotes;
  private readonly warmUp: WarmUp;
  private readonly deadline: Deadline;
  private readonly probation: Probation | undefined;
  /** How to abort each call in flight, oldest first. */
  private readonly aborts = new Map<OnlineCall, () => void>();
  /** The keys of calls that have failed since the last reply. */
  private readonly failing = new Set<string>();
  /** Signals are dear to make, so Agar's own clients, which remove their listeners, share one. */
  private readonly shared: AbortController | undefined;
  private replies = 0;
  private slowestMs = 0;
  private noticeAt = 0;

  constructor(
    private readonly model: OpenedModel,
    concurrency: number,
    private readonly context: CallContext,
  ) {
    this.limiter = new Limiter(model, concurrency, context.halt);
    this.quotes = new Quotes(model, context.ledger);
    this.warmUp = new WarmUp(model.minCachedTokens);
    this.deadline = new Deadline(model.name);
    this.probation = model.isServed ? new Probation(context) : undefined;
    this.shared = model.isServed && !model.isOwn ? new AbortController() : undefined;
  }

  async ask(label: CallLabel, request: ModelRequest): Promise<ModelReply> {
    const { model } = this;
    const { budget, halt, lull } = this.context;
    const call: OnlineCall = {
      label,
      prompt: request.messages,
      model,
      mode: "online",
      worstUsd: model.worstCaseUsd(request, "online") ?? 0,
      request,
      tokens: limitTokens(request),
      failures: 0,
      strikes: 0,
      throws: 0,
      repliesSeen: this.replies,
    };
    if (model.tokensPerMinute && call.tokens > model.tokensPerMinute) throw this.tooLarge(call, model.tokensPerMinute);
    const quote = this.quotes.for(label.stage, call.worstUsd);
    for (;;) {
      const held = budget.hold(quote);
      call.worstUsd = await (model.embeds ? lull.blocking(held) : held);
      const send = (): Promise<ModelReply | ModelError> => this.send(call);
      const outcome = await lull.during(this.warmUp.run(request, send, (result) => !(result instanceof ModelError)));
      if (!(outcome instanceof ModelError)) return outcome;
      if (outcome.kind === "request") throw outcome;
      await lull.during(halt.sleep(Math.max(outcome.details.retryAfterMs ?? 0, backoffMs(call.failures))));
    }
  }

  /** Calls in flight are paid for, so they get twice as long as the slowest reply so far before they are cut off. */
  interrupt(): void {
    const abortAll = (): void => {
      for (const abort of this.aborts.values()) abort();
    };
    setTimeout(abortAll, Math.max(MIN_GRACE_MS, 2 * this.slowestMs)).unref();
  }

  /** One try, journalled on both sides. */
  private async send(call: OnlineCall): Promise<ModelReply | ModelError> {
    const { journal, budget, halt } = this.context;
    const trial = this.probation?.covers(call.label) ? await this.probation.enter(call.label) : undefined;
    const turn = await this.limiter.acquire(call.tokens);
    halt.check();
    const announced = journal.append({ type: "send", key: call.label.key, worstUsd: call.worstUsd });
    budget.release(call.worstUsd);
    await announced;
    let outcome = await (trial ? trial.watch(this.generate(call)) : this.generate(call));
    if (outcome instanceof ModelError) outcome = this.judge(call, outcome);
    else this.succeeded(performance.now() - turn.at);
    trial?.end();
    this.aborts.delete(call);
    const successEvent = this.model.embeds ? receiptEvent : replyEvent;
    const event = outcome instanceof ModelError ? failureEvent(call, outcome) : successEvent(call, outcome);
    const recorded = journal.append(event);
    this.quotes.settled(call.label.stage);
    // The next call's `send` follows this event into the journal, so one sync serves both.
    this.limiter.release(turn, outcome);
    budget.admit();
    await recorded;
    return event.type === "reply" ? event.reply : outcome;
  }

  private async generate(call: OnlineCall): Promise<ModelReply | ModelError> {
    const controller = this.shared ?? new AbortController();
    try {
      const reply = await new Promise<ModelReply>((resolve, reject) => {
        this.aborts.set(call, () => {
          reject(new ModelError("passing", "Interrupted.", { outcomeUnknown: true }));
          controller.abort();
        });
        const options = { key: call.label.key, signal: controller.signal };
        Promise.resolve(this.model.generate(call.request, options)).then(resolve, reject);
      });
      if (typeof reply === "object" && typeof (reply?.text ?? "") === "string" && reply !== null) return reply;
      return new ModelError("model", 'generate() must return an object such as { text: "…" }.', {
        outcomeUnknown: true,
      });
    } catch (error) {
      const { kind, message, details } = this.classify(call, error);
      // A user's own model may quote its key or URL, and the message goes into the journal.
      return new ModelError(kind, redact(message), details);
    }
  }

  private classify(call: OnlineCall, error: unknown): ModelError {
    if (error instanceof ModelError) return error;
    if (error instanceof Stop) this.context.halt.stop(error);
    if (error instanceof Stop || error instanceof AgarError) return new ModelError("model", error.message);
    // A user's own model threw: a blip, or a bug that no retry cures.
    return new ModelError(++call.throws < MAX_THROWS ? "passing" : "model", messageOf(error), { outcomeUnknown: true });
  }

  private succeeded(latencyMs: number): void {
    this.replies++;
    this.slowestMs = Math.max(this.slowestMs, latencyMs);
    if (this.failing.size > 0) this.failing.clear();
    this.deadline.succeeded();
  }

  /** Stops the job if it must, and gives up a call that keeps failing while the service works. */
  private judge(call: OnlineCall, error: ModelError): ModelError {
    const { halt } = this.context;
    if (error.kind === "request" || halt.stopped) return error;
    call.failures++;
    const [oldest] = this.aborts.keys();
    const stop = fatalStop(this.model.name, error) ?? this.deadline.failed(error, oldest !== call);
    const tokens = error.details.rateLimit?.tokens;
    if (stop) halt.stop(stop);
    else if (error.kind === "rate-limit") {
      // Refused although the allowance is nearly whole: waiting cannot help.
      if (tokens?.limit && call.tokens > tokens.limit && tokens.remaining > 0.9 * tokens.limit) {
        this.tooLarge(call, tokens.limit);
      }
    } else if (this.strike(call, error) >= MAX_STRIKES) {
      return new ModelError("request", `Failed ${call.failures} times: ${error.message}`, error.details);
    }
    if (!halt.stopped && call.failures >= 3) this.warn(error);
    return error;
  }

  private strike(call: OnlineCall, error: ModelError): number {
    const { unreachable, usage } = error.details;
    this.failing.add(call.label.key);
    const ownFault = usage || this.replies > call.repliesSeen || this.failing.size <= FEW_CALLS;
    call.repliesSeen = this.replies;
    if (ownFault && !unreachable && call.throws === 0) call.strikes += mayBeBilled(error) && call.worstUsd > 0 ? 3 : 1;
    return call.strikes;
  }

  private warn({ message }: ModelError): void {
    const now = performance.now();
    if (now < this.noticeAt) return;
    this.noticeAt = now + NOTICE_INTERVAL_MS;
    currentJob().notify({ type: "warning", message: `${this.model.name}: trying again after: ${message}` });
  }

  private tooLarge({ label, tokens }: OnlineCall, tokensPerMinute: number): Ending {
    return this.context.halt.stop(
      new Stop("model", {
        problem: `A request of stage "${label.stage}" counts as about ${tokens} tokens with its max_tokens, and ${label.model} allows ${tokensPerMinute} a minute.`,
        fix: "Lower the stage's max_tokens, shorten its prompt, or raise the limit.",
      }),
    );
  }
}
