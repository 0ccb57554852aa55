import { AgarError } from "../base/errors.js";
import { plural } from "../base/format.js";
import { warn } from "../base/job.js";
import { countPlan, type Segment } from "../plan/plan.js";
import type { Stocks } from "../stage/stock.js";

/**
 * With `count: all`, a slot stands for the input row of its own number. Refuses a plan or an input under which that
 * would not hold, and notes in a new segment which rows it was made for.
 */
export async function bindToInput(
  stocks: Stocks,
  before: readonly Segment[],
  planned: readonly Segment[],
): Promise<void> {
  const input = await stocks.input();
  if (!input) return;
  const bound = before.findLast((segment) => segment.input)?.input;
  if (bound && input.digest(bound.rows) !== bound.digest) {
    throw new AgarError("plan-changed", {
      problem: `This run has a slot for each of ${bound.rows} input rows, and these files do not start with the same ones.`,
      fix: "Add new rows only at the end, or start a new run.",
    });
  }
  const added = planned.slice(before.length).at(-1);
  const { total } = countPlan(planned);
  if (added && total > input.size) {
    throw new AgarError("bad-target", {
      problem: `\`count: all\` writes one row for each input row, and there are ${input.size}, not ${total}.`,
      fix: "Add rows at the end of the input, and name the edited flavor with --flavor.",
    });
  }
  if (!added && total < input.size) {
    warn(
      `The input has ${plural(input.size - total, "more row")} than this run. Take them: agar topup RUN --to ${input.size}`,
    );
  }
  if (added) added.input = { rows: total, digest: input.digest(total) };
}
