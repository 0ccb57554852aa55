import { meanDifference, nameOf, points, pointsWithin, type Section, shareDifference, sum } from "agar/kit";
import type { CellRow } from "./cells.js";

const SEED = /[-_.]s(?:eed)?[-_]?\d+(?![a-z\d])/i;

export function againstControl(rows: CellRow[]): Section[] {
  const controls = rows.filter(({ arm }) => arm.control);
  if (controls.length === 0) return [];
  const compared = rows
    .filter(({ arm }) => !arm.control && !arm.base)
    .map(({ arm, cell, loyal, moves }) => {
      const theirs = controls.filter((one) => one.cell === cell);
      const share = shareDifference(
        loyal,
        theirs.flatMap((one) => one.loyal),
      );
      const change = meanDifference(
        moves,
        theirs.flatMap((one) => one.moves),
      );
      return { config: arm.name, cell, share, change };
    });
  const figures = compared.map(({ share, change, ...names }) => ({
    ...names,
    share: share?.value ?? null,
    share_low: share?.low ?? null,
    share_high: share?.high ?? null,
    change: change?.value ?? null,
    change_low: change?.low ?? null,
    change_high: change?.high ?? null,
  }));
  const table = {
    title: "Difference from the matched control",
    note: "In points, from the pooled controls, with 95% intervals. What is left of a change is not the pull of the edit itself.",
    header: ["Config", "Cell", "In share", "In change"],
    rows: compared.map(({ config, cell, share, change }) => [config, cell, pointsWithin(share), pointsWithin(change)]),
  };
  return [{ key: "control", figures, table }];
}

export function overSeeds(rows: CellRow[]): Section[] {
  const groups = new Map<string, { recipe: string; cell: string; values: number[] }>();
  for (const { arm, cell, change } of rows) {
    if (!change || !SEED.test(arm.name)) continue;
    const recipe = nameOf({ ...arm, name: arm.name.replace(SEED, "") });
    const key = JSON.stringify([recipe, cell]);
    groups.set(key, { recipe, cell, values: [...(groups.get(key)?.values ?? []), change.value] });
  }
  const figures = [...groups.values()]
    .filter(({ values }) => values.length > 1)
    .map(({ values, ...names }) => {
      const mean = sum(values) / values.length;
      const sd = Math.hypot(...values.map((value) => value - mean)) / Math.sqrt(values.length - 1);
      return { ...names, seeds: values.length, mean, sd, min: Math.min(...values), max: Math.max(...values) };
    });
  const table = {
    title: "Spread of the change over seeds",
    header: ["Recipe", "Cell", "Seeds", "Mean", "SD", "Lowest", "Highest"],
    rows: figures.map(({ recipe, cell, seeds, mean, sd, min, max }) => [
      recipe,
      cell,
      seeds,
      points(mean),
      (100 * sd).toFixed(1),
      points(min),
      points(max),
    ]),
  };
  return figures.length > 0 ? [{ key: "seeds", figures, table }] : [];
}
