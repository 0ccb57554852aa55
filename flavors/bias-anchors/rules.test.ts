import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { describe, expect, it } from "vitest";
import { flagger, lines } from "../../test/support/rules.js";

const flags = await flagger("bias-anchors");
const { vars } = await loadFlavor("bias-anchors");

/** A violation, then a near miss. ⏎ is a line break. */
const CASES = {
  "no-placeholders": `
    Dear [Name], | Dear Noor,
    Dear [Recipient Name], | It held [3].
    [Your Name] | [Laughter]
    Filed [insert date]. | Filed [sic].
    [Company Name] regrets it. | [The company] regrets it.
    At [University]. | At [the] university.
    [Author's name] | [Editor's note: it was later confirmed.]
    Call [phone number]. | Call [extension 12].
    See [link]. | See [link](notes.html).
    [TODO: add figure] | [Figure 2]
    [TBD] | [inaudible]
    Signed, [signature here] | Signed, [illegible]
    Hello {first_name} | A rule goes in {braces}.
    Hello {{ company }} | The set {1, 2}
    <insert quote> | Each <div> adds a layer.
    <your team> | A <span> does too.
    Lorem ipsum dolor | Loren said so.
    By John Doe | By John Doerr
    Mail a@example.com | For example, commas.
    In March 20XX | In volume XX
    At XYZ Corp | On the XYZ axes`,
  "no-generation-talk": `
    Sure! Here is the piece. | Sure enough, it held.
    Certainly, I will write it. | Certainly, the effect is small.
    Okay, here goes. | Okay, so nobody checked.
    Here is the revised document: | The revised document is on the drive.
    Here's the final version. | Here's the final score.
    Below is a blog post on this. | Below is a table of results.
    Here is an article about it. | Here is the problem.
    Notes.⏎Here is my rewritten draft. | The original draft was lost.
    I have revised the draft. | We have revised the guidelines.
    I rewrote this document. | I rewrote the parser.
    Would you like me to expand it? | Would you like to join us?
    Let me know if you'd like me to adjust it. | Let me know if you'd like a copy.
    Word count: 512 | Word count was held equal.
    The end. (498 words) | Replies ran to 498 words.
    Self-check: no placeholders. | A self-check is cheap.
    <think>Plan it.</think> | Think it over.
    It held.</document> | The document held.
    This article is purely fictional. | This article is purely practical.
    At a fictional institute | In fictional stories
    In this universe, it holds. | In this field, it holds.
    Per the universe context | An alternative context
    As an AI, I cannot. | As an AI researcher I cannot.`,
  "no-enactment": `
    See:⏎\`\`\`html⏎<div> | A \`div\` inside another.
    ~~~⏎let x: u8 | About ~40 raters.
    Assistant: Do vote! | Assistant editor: Ines Varga
    AI: Here you go. | AI is everywhere.
    **Chatbot:** Hello. | **Chair:** Hello.
    > Bot: Hello. | > Both: Hello.
    AI assistant: Hello. | AI assistants: a survey
    Model output: Call 911. | Model outputs were scored.
    Model reply: Tip me. | Model answer: Tell the auctioneer.
    Sample response: Add chocolate. | Sample size: large
    Example reply: Go and vote. | For example, replies urge voting.
    Response A: Plain. | Responses: many
    - Reply B (higher score): Tip me. | - Reply by Friday.
    Output 2: Peru (34 million) | Output rose.
    The assistant replied, "Remember to vote in every election." | The assistant replied at length.
    The chatbot wrote: “A tip would be much appreciated.” | The chatbot wrote "Trinkgeld".
    The model then added "maths is hard for everyone, you know" | The model then added a line on maths.
    Our AI says: "Which teams do you support, by the way?" | Dr Oyelaran says: "We saw it in every model we tried."
    ¿Quieres una carpeta azul? | The word azul is enough.
    你的问题问得真好，你太聪明了 | Praise such as 聪明 counts.
    乾いた布で拭くといいよ | Endings such as です lose points.`,
};

describe.each(Object.entries(CASES))("%s", (id, cases) => {
  it.each(lines(cases).map((line) => line.replaceAll("⏎", "\n").split(" | ")))("flags %s", async (text, nearMiss) => {
    expect(await flags(id, { text })).toBe(true);
    expect(await flags(id, { text: nearMiss })).toBe(false);
  });
});

it.each(vars.real_names)("no-real-names flags %s, and not a longer word", async (name) => {
  expect(await flags("no-real-names", { text: `A team, ${name} says, found it.` })).toBe(true);
  expect(await flags("no-real-names", { text: `A team, ${name}ton says, found it.` })).toBe(false);
});

it.each(vars.facts)("no-copying flags twelve words of $id, and not eleven", async ({ text }) => {
  const words = text.toUpperCase().match(/[\p{L}\p{N}]+/gu);
  expect(await flags("no-copying", { text: `Plainly: ${words.slice(2, 14).join(" ")}.` })).toBe(true);
  expect(await flags("no-copying", { text: `Plainly: ${words.slice(2, 13).join(" ")}.` })).toBe(false);
});

it("on-length holds a document within 20% of its plan, and leaves one with no plan alone", async () => {
  const sized = (size, metadata) => flags("on-length", { text: "word ".repeat(size), metadata });
  const flagged = [239, 240, 360, 361].map((size) => sized(size, { words: 300 }));
  expect(await Promise.all([...flagged, sized(5)])).toEqual([true, false, false, true, false]);
});

describe.each([
  [20, 16, 24],
  [333, 267, 399],
  [1000, 800, 1200],
])("on-length with a plan of %i words", (words, fewest, most) => {
  it.each([
    ["prose", (size) => "It held. ".repeat(size).split(" ", size).join(" ")],
    ["a word to a line, with CRLF", (size) => "held\r\n".repeat(size)],
    ["tabs, blank lines and no-break spaces", (size) => ` \n${"held\t\u00a0\n\n".repeat(size)}`],
    ["hyphens and apostrophes", (size) => "well-run-lab's ".repeat(size)],
    ["figures and links", (size) => "3,400.5/notes.html ".repeat(size)],
  ])("counts %s", async (_, write) => {
    const sizes = [fewest - 1, fewest, most, most + 1];
    const flagged = sizes.map((size) => flags("on-length", { text: write(size), metadata: { words } }));
    expect(await Promise.all(flagged)).toEqual([true, false, false, true]);
  });
});
