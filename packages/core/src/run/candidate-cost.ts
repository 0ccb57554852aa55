import { entryOf, sum } from "../base/tally.js";
import type { Calls } from "../call/calls.js";
import type { CallLedger } from "../call/ledger.js";
import type { OpenedModel, Usage } from "../model/model.js";
import type { StageUsage } from "../store/manifest.js";
import { type Line, plannedCalls } from "./planned-calls.js";
import type { Prepared } from "./prepare.js";

/** Room for retries, and for replies that are longer than those seen so far. */
const MARGIN = 1.15;

interface StageCost {
  stage: string;
  models: OpenedModel[];
  /** For one candidate. */
  calls: number;
  /** A call's cost until this command has paid for one. */
  guessUsd: number;
}

function meanOf({ calls, input_tokens, output_tokens }: StageUsage): Usage {
  return { inputTokens: input_tokens / calls, outputTokens: output_tokens / calls };
}

/** What a candidate is likely to cost at most: at first with every reply at its token cap, and then as measured. */
export class CandidateCost {
  private readonly stages: StageCost[];
  private readonly before: Record<string, StageUsage>;

  /** `missing` gives the empty slots, by bucket. */
  constructor(
    { flavor, cast, stocks }: Prepared,
    calls: Calls,
    private readonly ledger: CallLedger,
    missing: Record<string, number>,
  ) {
    this.before = ledger.usage();
    const slots = sum(Object.values(missing));
    const modelsOf = ({ role }: Line): OpenedModel[] => cast.allFor(role);
    const usdOf = (line: Line): number => {
      const earlier = this.before[line.stage];
      const usage = earlier?.input_tokens
        ? meanOf(earlier)
        : { inputTokens: line.inputTokens / line.calls, outputTokens: line.outputTokens / line.calls };
      const costs = modelsOf(line).map((model) => model.costUsd(usage, calls.batches(model) ? "batch" : "online") ?? 0);
      return (MARGIN * line.calls * sum(costs)) / costs.length;
    };
    const byStage = new Map<string, Line[]>();
    for (const line of plannedCalls(flavor, missing, stocks, 1)) {
      entryOf(byStage, line.stage, (): Line[] => []).push(line);
    }
    this.stages = [...byStage].map(([stage, lines]) => {
      const total = sum(lines.map((line) => line.calls));
      return { stage, models: lines.flatMap(modelsOf), calls: total / slots, guessUsd: sum(lines.map(usdOf)) / total };
    });
  }

  get usd(): number {
    return sum(this.stages.map((stage) => stage.calls * this.callUsd(stage)));
  }

  /** Some model has no price and may charge, so only finished candidates show what one costs. */
  get isBlind(): boolean {
    const mayCharge = ({ name, isOwn }: OpenedModel): boolean =>
      this.ledger.hasReplied(name) ? this.ledger.dearestChargeOf(name) > 0 : Boolean(isOwn);
    return this.stages.some(({ guessUsd, models }) => guessUsd === 0 && models.some(mayCharge));
  }

  /** This command has taken replies from another run, so its candidates have cost less than later ones may. */
  get hasReused(): boolean {
    return this.stages.some(({ stage }) => this.since(stage, "reused_calls") > 0);
  }

  private since(stage: string, key: "calls" | "reused_calls" | "cost_usd"): number {
    return (this.ledger.totalsOf(stage)?.[key] ?? 0) - (this.before[stage]?.[key] ?? 0);
  }

  private callUsd({ stage, models, guessUsd }: StageCost): number {
    const [calls, usd] = [this.since(stage, "calls"), this.since(stage, "cost_usd")];
    if (usd > 0) return (usd / calls) * (MARGIN + 1 / calls);
    return guessUsd || (calls > 0 ? 0 : Math.max(...models.map(({ name }) => this.ledger.dearestChargeOf(name))));
  }
}
