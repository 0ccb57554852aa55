import { labelOf } from "../call/call.js";
import type { Calls } from "../call/calls.js";
import { openReuse, type ReusableReplies } from "../call/reuse.js";
import type { ModelReply } from "../model/model.js";
import { variantOf } from "../model/model-config.js";
import type { Cast } from "./cast.js";
import type { Flavor } from "./flavor.js";
import type { AskRole, JudgeCall } from "./judge.js";
import { modelConfigFor } from "./parts.js";

/** The judges' models, and the calls that pay for them. */
export interface Bench {
  cast: Cast;
  calls: Calls;
}

/**
 * How every job reaches a flavor's judges. A verdict in one of `journals` is taken from there. `open` is called at the
 * first that must be bought, so a job that buys none needs no key.
 */
export class Judges {
  private bench: Promise<Bench> | undefined;
  private recorded: Promise<ReusableReplies[]> | undefined;

  constructor(
    private readonly flavor: Flavor,
    private readonly open: () => Promise<Bench>,
    private readonly journals: readonly string[] = [],
  ) {}

  /** The reply to this call in one of the journals. */
  async replyTo({ role, values, ...call }: JudgeCall): Promise<ModelReply | undefined> {
    const config = modelConfigFor(this.flavor.config, role, values);
    if (!config || this.journals.length === 0) return undefined;
    this.recorded ??= Promise.all(this.journals.map(openReuse));
    const journals = await this.recorded;

    const label = labelOf({ ...call, model: { name: config.name, variant: variantOf(config) } });
    for (const journal of journals) {
      const event = journal.find(label);
      if (event) return event.reply;
    }
    return undefined;
  }

  readonly ask: AskRole = async (given) => {
    const reply = await this.replyTo(given);
    if (reply) return reply;
    this.bench ??= this.open();
    const { cast, calls } = await this.bench;
    const { role, values, ...call } = given;
    return calls.ask({ ...call, model: cast.forRole(role, values) });
  };

  /** Waits for an `open` that is under way, so that its owner can then close what it opened. */
  async close(): Promise<void> {
    for (const journal of (await this.recorded?.catch(() => [])) ?? []) journal.close();
    await Promise.allSettled([this.bench]);
  }
}
