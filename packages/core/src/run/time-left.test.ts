import { expect, test } from "vitest";
import { TimeLeft } from "./time-left.js";

/** Each forecast of a run whose rows end at these seconds, as a multiple of the time that was really left. */
function errorsOf(ends) {
  const timeLeft = new TimeLeft();
  const errors = [];
  // The last tenth is left out, where a second's error is a large multiple.
  for (let seconds = 0; seconds < 0.9 * ends.at(-1); seconds += 0.5) {
    const done = ends.filter((end) => end <= seconds).length;
    const forecast = timeLeft.at(seconds, done, ends.length - done);
    if (forecast !== undefined) errors.push(forecast / (ends.at(-1) - seconds));
  }
  return errors;
}

const rows = (count, endOf) => Array.from({ length: count }, (_, row) => endOf(row));

test("a few rows that end together after a long start get no forecast", () => {
  expect(errorsOf(rows(12, (row) => 900 + 15 * row))).toEqual([]);
});

test.each([
  ["an even pace", rows(500, (row) => 1 + row)],
  ["a slow start", rows(500, (row) => 120 + row)],
  ["rows that the journal answers at once", rows(800, (row) => (row < 300 ? 0.1 : row - 298))],
  ["waves of rows", rows(1280, (row) => 60 * Math.ceil((row + 1) / 64) + (row % 64) / 20)],
])("after %s, the forecast is within a factor of two", (_, ends) => {
  const errors = errorsOf(ends);
  expect(errors.length).toBeGreaterThan(500);
  expect([Math.min(...errors) > 0.5, Math.max(...errors) < 2]).toEqual([true, true]);
});
