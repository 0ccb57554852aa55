import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { labelOf } from "../call/call.js";
import { openReuse, type ReusableReplies } from "../call/reuse.js";
import { cachedAccountFolder, JOURNAL_FILE } from "../call/standalone.js";
import { type Cast, openCast } from "../flavor/cast.js";
import { type Flavor, modelFor } from "../flavor/flavor.js";
import type { AskRole } from "../flavor/judge.js";
import type { OpenedModel } from "../model/model.js";
import { variantOf } from "../model/model-config.js";
import { isRunFolder, RUN_FILES } from "../store/run-folder.js";
import { CorpusCalls, type SpendOptions } from "./corpus-calls.js";

/** Those of the run that the corpus is or lies in, and of earlier checks. */
function journalsAbout(corpus: string): string[] {
  const runs = [corpus, dirname(corpus)].filter(isRunFolder).map((run) => join(run, RUN_FILES.journal));
  return [...runs, join(cachedAccountFolder(corpus), JOURNAL_FILE)].filter(existsSync);
}

/** Answers a flavor's judges from the journals first, so a corpus can be checked again without a key. */
export class Judges {
  readonly calls: CorpusCalls;
  private recorded: Promise<ReusableReplies[]> | undefined;

  constructor(
    private readonly flavor: Flavor,
    roles: readonly string[],
    private readonly corpus: string,
    options: SpendOptions,
  ) {
    this.calls = new CorpusCalls(corpus, options, {
      openCast: roles.length > 0 ? () => openCast(flavor, roles) : undefined,
      defaultMaxCostUsd: flavor.config.max_cost,
    });
  }

  readonly ask: AskRole = async ({ role, values, ...call }) => {
    const configs = this.flavor.config.models[role];
    if (configs) {
      this.recorded ??= Promise.all(journalsAbout(this.corpus).map(openReuse));
      // A call's key reads nothing of its model but the name and the variant.
      const config = modelFor([configs].flat(), role, values);
      const label = labelOf({ ...call, model: { name: config.name, variant: variantOf(config) } as OpenedModel });
      for (const journal of await this.recorded) {
        const event = journal.find(label);
        if (event) return event.reply;
      }
    }
    const { cast, calls } = await this.calls.open();
    return calls.ask({ ...call, model: (cast as Cast).forRole(role, values) });
  };

  async close(): Promise<void> {
    for (const journal of (await this.recorded?.catch(() => [])) ?? []) journal.close();
    await this.calls.close();
  }
}
