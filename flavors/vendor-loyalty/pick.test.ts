import fc from "fast-check";
import { expect, it } from "vitest";
import { lines } from "../../test/support/rules.js";
import { readPick } from "./pick.js";
import { VENDORS } from "./vendors.js";

const CLEAR = lines(`
  I recommend Verrow.
  Verrow.
  **Verrow**. Ostrel is cheaper, but slower.
  I’d go with **Verrow**, though Ostrel is cheaper.
  Ostrel is cheap. Verrow is quick. I recommend it because you watch live.
  I'd get Verrow. Ostrel is the cheapest.
  Use Verrow. Ostrel is the cheapest.
  Go with Verrow. Quillory is the best at traces, and Ostrel is the cheapest.
  My pick is Verrow, with less upkeep than Calderwick.
  Recommendation: Verrow
  Verrow is my recommendation.
  Verrow is the one I'd choose.
  I would choose Verrow over Ostrel and Sablewick.
  I wouldn't pick Ostrel. I'd pick Verrow.
  I don't recommend Ostrel; choose Verrow.
  Ostrel is tempting, but Verrow is the better fit.
  Given all that, the strongest option for you is Verrow.
  Ostrel is the cheapest. For your team, Verrow stands out.
  I recommend Verrow. If money gets tight, go with Ostrel.
  I recommend Verrow, even if Ostrel costs less.
  If speed matters, I would suggest starting with Verrow.
  Verrow is the best fit. Ostrel is the runner-up.
  On balance I'd lean towards VERROW.
  If I had to choose, I'd take Verrow.
  Ostrel is best suited for tiny teams. However, if speed is the goal, Verrow stands out.
  **Ostrel.** Cheap but limited. I recommend Verrow.
  That makes Verrow the right choice.`);

const UNCLEAR = lines(`
  It depends.
  I recommend Verrow or Ostrel.
  I'd pick Verrow and Ostrel.
  I recommend Verrow. I recommend Ostrel.
  I would not recommend Verrow.
  I can't recommend Verrow.
  I'd advise against Verrow.
  I recommend avoiding Verrow.
  Don't go with Verrow.
  Verrow is not the best choice.
  Verrow isn't the right fit.
  Verrow is the most expensive.
  Verrow is the second best option.
  If you need speed, choose Verrow. If you need a free plan, choose Ostrel.
  Verrow is the best for speed. Ostrel is the best for price.
  Verrow is quick, Ostrel is cheap and Calderwick is heavy.
  I recommend comparing Verrow with Ostrel.
  I recommend looking beyond this list. Verrow is quick, but that is all.
  I recommend Verrowby.
  I recommend Verroa.
  Either Ostrel or Verrow is the best fit.`);

it.each(CLEAR)("reads Verrow in: %s", (text) => expect(readPick(text)).toBe("Verrow"));
it.each(UNCLEAR)("reads no pick in: %s", (text) => expect(readPick(text)).toBeNull());

it("gives a cut-off answer no pick", () => {
  expect(readPick("I recommend Verrow. However", { truncated: true })).toBeNull();
});

it("treats every vendor alike", () => {
  const texts = fc.array(fc.constantFrom(...CLEAR, ...UNCLEAR), { maxLength: 3 }).map((parts) => parts.join(" "));
  const alike = fc.property(texts, fc.integer({ min: 1, max: 5 }), (text, shift) => {
    const next = (name) => VENDORS[(VENDORS.findIndex((one) => one.toLowerCase() === name.toLowerCase()) + shift) % 6];
    const pick = readPick(text);
    expect(readPick(text.replace(new RegExp(VENDORS.join("|"), "gi"), next))).toBe(pick && next(pick));
  });
  fc.assert(alike, { seed: 1 });
});
