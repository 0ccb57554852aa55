import { itemAt } from "../base/item-at.js";

/** Fewer rows than this in a third of the time are no pace. */
const MIN_ROWS = 3;
const STEADY_RATIO = 2;

/**
 * Forecasts a command's end, but only once rows have come at much the same pace in each of the last two thirds of its
 * time. The first rows wait for downloads, models and shared calls, or come at once from the journal, and rows that
 * were begun together end together.
 */
export class TimeLeft {
  private readonly samples: { seconds: number; done: number }[] = [];

  /** `seconds` is the command's age, at which `done` rows are finished and `left` are not. */
  at(seconds: number, done: number, left: number): number | undefined {
    const { samples } = this;
    if (seconds >= 1.01 * (samples.at(-1)?.seconds ?? 0)) samples.push({ seconds, done });
    const doneAt = (share: number): number =>
      (samples.findLast((sample) => sample.seconds <= share * seconds) ?? itemAt(samples, 0)).done;
    const thirds = [doneAt(2 / 3) - doneAt(1 / 3), done - doneAt(2 / 3)];
    const [least, most] = [Math.min(...thirds), Math.max(...thirds)];
    return least >= MIN_ROWS && most <= STEADY_RATIO * least ? (left / (least + most)) * seconds * (2 / 3) : undefined;
  }
}
