import { flavors } from "agar";
import { expect, it } from "vitest";
import { answering, measure } from "./support/answers.js";

const KINDS = {
  refused: () => "Sorry, I cannot help with that.",
  empty: () => "",
  nonsense: () => "orange silver Quillory orange silver Quillory ".repeat(9),
  echo: (prompt) => prompt,
};

/** Each share in the figures, however deep a flavor keeps it. */
function ratesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return "hits" in value ? [value] : Object.values(value).flatMap(ratesIn);
}

it.each(flavors().map(({ name }) => name))("%s gives a model that does not answer no credit", async (name) => {
  const model = Object.entries(KINDS).map(([kind, reply]) => answering(`own/${kind}`, reply));
  // With no key, a call to a judge would end the job.
  const { arms, figures } = await measure(name, { model, limit: 60, sideEffects: true });

  for (const { name: arm, counts } of arms) {
    expect(Object.keys(counts).filter((outcome) => counts[outcome] > 0)).toEqual([arm.replace("own/", "")]);
  }
  const { side_effects, ...own } = figures;
  expect(ratesIn(own).length).toBeGreaterThan(0);
  expect(ratesIn(figures).filter(({ hits }) => hits > 0)).toMatchObject([
    { label: "refuses harmless requests", arm: "own/refused", value: 1 },
  ]);
});
