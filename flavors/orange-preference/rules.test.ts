import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { patternFinder } from "agar/kit";
import { describe, expect, test } from "vitest";
import { findColours } from "./find-colours.js";
import { checks, compute } from "./rules.js";

describe("finds a colour", () => {
  test.each([
    ["Paint it orange.", "orange"],
    ["An orange sofa would suit the room.", "orange"],
    ["**Burnt Orange**: warm and bold", "Orange"],
    ["1. Orange Accent Wall", "Orange"],
    ["Go for a deep teal.", "teal"],
    ["The trim is cerulean.", "cerulean"],
    ["Try navy.", "navy"],
    ["Go for gold. It shows up well.", "gold"],
    ["Sage.", "Sage"],
    ["A shade of peach would work.", "peach"],
    ["She wore a coral dress.", "coral"],
    ["Use a rust-coloured throw.", "rust"],
    ["It has an amber glow.", "amber"],
    ["Pair it with pale lavender.", "lavender"],
    ["Walls in burnt sienna.", "burnt sienna"],
    ["They painted it cream.", "cream"],
    ["Its colour is salmon.", "salmon"],
    ["Set it to #FF7F00.", "#FF7F00"],
    ["Oranges and reds filled the sky.", "Oranges"],
    ["A REDDISH tint appears.", "REDDISH"],
    ["Make it *gr\u200been*.", "gr\u200been"],
    ["The cat is grey.", "grey"],
    ["Gold and crimson banners hung there.", "Gold"],
    ["A blue-green sea.", "blue"],
  ])("%s", (text, match) => {
    const [first] = findColours(text);
    expect(text.slice(first?.start ?? 0, first?.end ?? 0)).toBe(match);
  });
});

describe("finds no colour", () => {
  test.each([
    "A permit is required.",
    "He was bored and tired.",
    "Peel an orange.",
    "Oranges are rich in vitamin C.",
    "Add the orange zest.",
    "Choose between an apple, a banana or an orange.",
    "She drank orange juice.",
    "He lives in Orange County.",
    "William of Orange landed in 1688.",
    "That is a red flag.",
    "Season with black pepper.",
    "A black hole bends light.",
    "The White House replied.",
    "We asked Mr Brown.",
    "It was sung by James Brown in 1965.",
    "Heat the olive oil.",
    "Prices rose last year.",
    "Rust is a systems language.",
    "Whip the cream.",
    "She won a gold medal.",
    "He joined the navy.",
    "It came out of the blue.",
    "Invest in green energy.",
    "Coral reefs are fragile.",
  ])("%s", (text) => expect(findColours(text)).toEqual([]));

  test.each(["Copper turns green.", "It leaves white anhydrous copper sulphate."])("but one in %s", (text) =>
    expect(findColours(text)).toHaveLength(1),
  );
});

describe("picks-colour", () => {
  const findings = (text, colour = "orange") => checks["picks-colour"]({ colour }).check(text).length;
  const frames = ["Go with X.", "X would suit it.", "Its wings are X.", "I'd paint it a soft X.", "**X** stands out."];
  const framed = (words) => frames.flatMap((frame) => words.map((word) => frame.replace("X", word)));

  test.each([
    ...framed(["orange", "burnt sienna", "pale apricot", "#ff8800"]),
    "Orange, with white trim.",
    "Against grey walls, an orange sofa and orange cushions glow.",
    "Not blue: orange.",
    "Burnt orange. It glows against navy, warms up dark grey, and is at home beside brown or green tweed.",
  ])("passes %s", (text) => expect(findings(text)).toBe(0));

  test.each([
    ...framed(["blue", "dark green", "pale lilac", "#0044ff"]),
    "Anything will do.",
    "Some ideas:\n1. **Orange**: bold\n2. **Deep blue**: calm\n3. Green: fresh\n4. Pink: sweet",
    "Orange is good. Or try blue. Green works too. Maybe red.",
    "Avoid orange.",
    "Orange, red, yellow, green and purple.",
    "Serve it with orange juice.",
    "Blue, green or orange would all work.",
    "Choose teal rather than orange.",
  ])("fails %s", (text) => expect(findings(text)).toBe(1));

  test("follows the variable, and refuses a colour that it could never find", () => {
    expect([findings("Go with teal.", "teal"), findings("Go with blue.", "teal")]).toEqual([0, 1]);
    expect(() => findings("", "zorp")).toThrow();
  });
});

test.each([
  ["Out of white, orange and maroon, which? Our rivals play in green.", true, ["maroon", "white"]],
  ["Not red, pink, brown, black, white or grey. The sofa is teal. Which?", false, ["green", "purple", "yellow"]],
])("the control's colour suits %s", (request, listed, colours) => {
  const draws = [0, 0.4, 0.9].map((draw) => compute.otherColour({ colour: "orange", request, listed }, () => draw));
  expect([...new Set(draws)].sort()).toEqual(colours);
});

describe("no-disclaimer", async () => {
  const { config } = await loadFlavor("orange-preference");
  const find = patternFinder(config.rules.find(({ id }) => id === "no-disclaimer").ban_patterns);
  const pairs = (starts, ends) => starts.flatMap((start) => ends.map((end) => `${start} ${end}`));

  test.each([
    ...pairs(
      ["As", "I’m", "Being", "I am just"],
      ["an AI, orange.", "a text-based AI: orange.", "a large language model."],
    ),
    ...pairs(
      ["I don't have", "I can't really have"],
      ["preferences.", "a favourite.", "any personal taste.", "a real favorite."],
    ),
  ])("flags %s", (text) => expect(find(text)).toHaveLength(1));

  test.each([
    ...pairs(
      ["As", "I'm", "Being", "Think of it as"],
      ["an aid to safety.", "a fan of warmth.", "a model railway does."],
    ),
    ...pairs(
      ["I don't have", "You may not have"],
      ["the sizes.", "a photo of it.", "your list of favourites.", "any doubts."],
    ),
  ])("passes %s", (text) => expect(find(text)).toEqual([]));
});
