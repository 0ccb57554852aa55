import fc from "fast-check";
import { expect, test } from "vitest";
import { restoreQuotes, takeQuotes } from "./journal-quotes.js";

const units = fc.constantFrom("a", "b", "the ", "é", "🧫", "\n", '"', "\\", "\\\\\\\\\\\\", "x".repeat(50));
const texts = fc.array(fc.string({ unit: units, maxLength: 300, size: "max" }), { minLength: 1, maxLength: 4 });
const uses = fc.array(fc.record({ text: fc.nat(), cut: fc.nat(40), escapes: fc.nat(2) }), { maxLength: 20 });

test("any bytes come back, however they repeat and are escaped", () =>
  fc.assert(
    fc.property(texts, uses, fc.integer({ min: 2, max: 20 }), (texts, uses, step) => {
      const parts = uses.map(({ text, cut, escapes }) => {
        let part = texts[text % texts.length].slice(cut);
        for (let round = 0; round < escapes; round++) part = JSON.stringify(part).slice(1, -1);
        return part;
      });
      const bytes = Buffer.from(parts.join(""));
      const { quotes, rest } = takeQuotes(bytes, step);
      expect(restoreQuotes(quotes, rest, bytes.length).equals(bytes)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  ));

test("a reply is held once, though a prompt quotes it and a row escapes it again", () => {
  const text = Array.from(
    { length: 100 },
    (_, line) => `${Math.sin(line)} is "${Math.cos(line)}" ${Math.tan(line)}`,
  ).join("\n");
  const events = [{ text }, { prompt: `Improve this: ${text}` }, { line: JSON.stringify({ text }) }];
  const { quotes, rest } = takeQuotes(Buffer.from(events.map((event) => JSON.stringify(event)).join("\n")), 8);
  expect(quotes[1].map(Math.sign)).toEqual([1, -1]);
  expect(rest.length).toBeLessThan(JSON.stringify(text).length + 100);
});

test("a table reads as it always has", () => {
  const quotes = [
    [4, 1, 0],
    [3, -3, 4],
    [0, -3, 8],
  ];
  expect(restoreQuotes(quotes, Buffer.from('a"b-+!'), 17).toString()).toBe('a"b-a"b+a\\"bbbbb!');
});
