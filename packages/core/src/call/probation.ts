import { ModelError, type ModelReply } from "../model/model.js";
import type { CallContext } from "./context.js";
import type { CallLabel } from "./events.js";
import type { Waiter } from "./halt.js";
import { FEW_CALLS } from "./retry.js";

/** A service refuses a request at once, so one that it has kept this long is being answered. */
const ACCEPTED_AFTER_MS = 3000;

type Outcome = ModelReply | ModelError;

interface Trial {
  /** The call's outcome, with a refusal's kind changed to what the evidence so far makes it. */
  watch(outcome: Promise<Outcome>): Promise<Outcome>;
  /** Lets the next call in, once any stop has been made. */
  end(): void;
}

export function hasBeenAnswered({ ledger }: CallContext, stage: string): boolean {
  return Boolean(ledger.totalsOf(stage)?.calls);
}

/** The same error, as one that every request would get: it stops the job, and is no call's final outcome. */
export function asGeneral({ message, details }: ModelError): ModelError {
  return new ModelError("model", message, details);
}

/**
 * No wording tells every fault of one prompt from a fault of all. So until a stage's requests are known to be taken,
 * only a few are sent, and if each is refused the job stops.
 */
export class Probation {
  private readonly passed = new Set<string>();
  private refused: CallLabel[] = [];
  private onTrial = 0;
  private waiting: (Waiter<Trial | undefined> & { label: CallLabel })[] = [];

  constructor(private readonly context: CallContext) {
    context.halt.onStop((stop) => {
      for (const waiter of this.waiting.splice(0)) waiter.reject(stop);
    });
  }

  covers({ stage }: CallLabel): boolean {
    return !this.passed.has(stage);
  }

  /** Resolves to undefined if the stage passed while this call waited. */
  enter(label: CallLabel): Promise<Trial | undefined> {
    return new Promise((resolve, reject) => {
      this.context.halt.check();
      if (this.hasRoom) resolve(this.trial(label));
      else this.waiting.push({ label, resolve, reject });
    });
  }

  private get hasRoom(): boolean {
    return this.onTrial + this.refused.length < FEW_CALLS;
  }

  private admit(): void {
    this.waiting = this.waiting.filter(({ label, resolve }) => {
      if (this.covers(label) && !this.hasRoom) return true;
      resolve(this.covers(label) ? this.trial(label) : undefined);
      return false;
    });
  }

  private pass(stage: string): void {
    this.passed.add(stage);
    this.refused = this.refused.filter((label) => label.stage !== stage);
  }

  private trial(label: CallLabel): Trial {
    let isOn = true;
    this.onTrial++;
    const end = (): void => {
      if (isOn) this.onTrial--;
      isOn = false;
      this.admit();
    };
    const watch = async (pending: Promise<Outcome>): Promise<Outcome> => {
      const timer = setTimeout(() => {
        this.pass(label.stage);
        end();
      }, ACCEPTED_AFTER_MS);
      const outcome = await pending;
      clearTimeout(timer);
      // A rate limit is best learnt by the limiter, with every call before it.
      if (!(outcome instanceof ModelError) || outcome.details.usage || outcome.kind === "rate-limit") {
        this.pass(label.stage);
      } else if (outcome.kind === "request" && this.covers(label)) return this.judge(label, outcome);
      return outcome;
    };
    return { watch, end };
  }

  private judge(label: CallLabel, error: ModelError): ModelError {
    const isRepeat = this.refused.some(({ key }) => key === label.key);
    this.refused.push(label);
    if (this.refused.length >= FEW_CALLS) return asGeneral(error);
    // These are given up at once, or a few bad prompts at the head of the queue would stop every resume.
    if (error.details.cause === "too-long" || (isRepeat && hasBeenAnswered(this.context, label.stage))) return error;
    return new ModelError("passing", error.message, error.details);
  }
}
