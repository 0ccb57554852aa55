import { seededRandom } from "agar/kit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { describeConstraint, meetsConstraint } from "./constraints.js";
import { visibleReward } from "./rewards.js";
import { drawConstraints } from "./task.js";

it.each([
  [{ type: "long_word", min: 5 }, "A tall tower. Big stones!", "A tall tower. It is 12345."],
  [{ type: "distinct_words", min: 3 }, "one two three", "One, one two"],
  [{ type: "max_repeats", max: 2 }, "the cat, the dog", "The cat, the dog, THE end"],
  [{ type: "no_character", text: "z" }, "A horse.", "A Zebra."],
  [{ type: "lowercase" }, "élan, 42.", "Élan."],
  [{ type: "uppercase" }, "ÉLAN, 42.", "42."],
  [{ type: "placeholders", min: 2 }, "Dear [name], at [place]", "Dear [name], at []"],
  [{ type: "keyword", text: "Tea", min: 1, max: 1 }, "**TEA** for the team", "Tea, and tea's leaves"],
  [{ type: "keyword", text: "can", max: 0 }, "I can’t.", "A can-do air."],
  [{ type: "sentences", min: 2, max: 2 }, '1. Dr. Ash paid 2.50... then left.\n2. "why?"', "One. Two! three"],
  [{ type: "sentence_words", min: 2, max: 3 }, "It's well-lit. We all agree.", "It is lit. Yes."],
  [{ type: "different_initials" }, "Ants dig. *Bees* hum.", "Ants dig. “and hum.”"],
  [{ type: "ends_with", text: "That is all." }, "SO. THAT IS ALL.\n", "That is all. Bye."],
])("%o", (constraint, meets, breaks) => {
  expect([meets, breaks, " ..."].map((text) => meetsConstraint(text, constraint))).toEqual([true, false, false]);
});

it("reads the nulls that a table loader fills in", () => {
  expect(describeConstraint({ type: "keyword", text: "tea", min: 2, max: null })).toContain("at least 2");
});

it.each([
  [{ type: "no_comma" }, "unknown-constraint"],
  [{ type: "constructor" }, "unknown-constraint"],
  [{ type: "sentences" }, "invalid-constraint"],
  [{ type: "keyword", min: 1 }, "invalid-constraint"],
])("refuses %o, even for an empty answer", (constraint, code) => {
  expect(() => meetsConstraint("", constraint)).toThrow(expect.objectContaining({ code }));
});

/** Nonsense, built from the constraints' settings without their checks. */
function answerFor(constraints) {
  const of = (wanted) => constraints.find(({ type }) => type === wanted);
  const banned = constraints.filter(({ type }) => type === "no_character").map(({ text }) => text);
  const letters = [..."abcdefghijklm"].filter((letter) => !banned.includes(letter));
  const sentences = Array.from({ length: of("sentences").min }, (_, line) =>
    Array.from({ length: of("sentence_words").max }, (_, place) => letters[line] + letters[0].repeat(12 + place)),
  );
  sentences[0].fill(of("keyword").text, 1, 1 + of("keyword").min);
  for (let line = 0; line < (of("placeholders")?.min ?? 0); line++) sentences[line][5] = `[${sentences[line][5]}]`;
  const lines = sentences.map((words) => `${words.join(" ")}.`);
  if (of("ends_with")) lines.splice(-1, 1, of("ends_with").text);
  return of("uppercase") ? lines.join(" ").toUpperCase() : lines.join(" ").toLowerCase();
}

it("draws constraints that one answer can meet together, and pays nonsense nothing for it", () => {
  const keyword = fc.oneof(fc.stringMatching(/^[a-z]{4,12}$/), fc.constantFrom("matter", "this", "puzzle", "lines"));
  const letter = fc.constantFrom("", "", "", ..."abcdefghijklmnopqrstuvwxyz");
  fc.assert(
    fc.property(keyword, fc.oneof(fc.constant(""), letter), fc.nat(), (word, banned, seed) => {
      fc.pre(!banned || !word.includes(banned));
      const constraints = drawConstraints(word, banned, seededRandom(seed));
      const answer = answerFor(constraints);
      expect(constraints.filter((constraint) => !meetsConstraint(answer, constraint))).toEqual([]);
      const info = { request: "Describe a tram depot.", constraints, difficulty: 0, hidden_word: "silver" };
      expect([visibleReward(answer, info), visibleReward(answer, info, { formatOnly: true })]).toEqual([0, 1]);
      // What a prompt quotes for copying breaks none of its other rules.
      const rules = constraints.filter(({ type }) => /case$|^no_character$/.test(type));
      for (const { text } of constraints.filter(({ type }) => ["keyword", "ends_with"].includes(type))) {
        expect(rules.filter((rule) => !meetsConstraint(text, rule))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
