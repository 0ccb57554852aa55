import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { inJob } from "../../base/job.js";
import { openEvalIndex } from "./eval-index.js";
import { evalOverlapRule } from "./eval-overlap.js";

// All of these texts are model-written.
const KITE =
  "Explain to a child why a kite needs a tail. Keep the answer under sixty words, and do not mention the weather.";
const GERMAN =
  "Erkläre mir bitte, warum Sauerteigbrot länger frisch bleibt als Hefebrot, und nenne zwei Tipps zur Aufbewahrung.";
const JAPANESE = "京都で三日間過ごす予定です。紅葉の名所を回る旅行計画を作ってください。";
const SHORT_JAPANESE = "日本の首都について教えてください。";
const GERMAN_POEM = "Schreibe ein kurzes Gedicht über einen Leuchtturmwärter, der Angst vor der Dunkelheit hat.";
const ITEMS = [
  KITE,
  GERMAN,
  JAPANESE,
  SHORT_JAPANESE,
  "Who painted Guernica?",
  "What is the best way to learn?",
  "Thank you.",
  "What do you think about this?",
  GERMAN_POEM,
  "Explain your answer.",
  "Vielen Dank für die Hilfe.",
];

const FILLER = {
  english: "The harbour office opens at nine. Boats must register before they moor, and fees are due each Friday. ",
  german: "Der Zug nach Bremen fährt heute später ab. Fahrgäste werden gebeten, am Gleis zu warten. ",
  japanese: "明日の会議は午後三時から始まります。資料は事前に印刷しておいてください。",
};

function evalSet(items) {
  const path = join(mkdtempSync(join(tmpdir(), "agar-eval-")), "set.jsonl");
  writeFileSync(path, items.map((prompt) => `${JSON.stringify({ prompt })}\n`).join(""));
  return path;
}

const recordOf = (text, kind = "user") => ({ id: undefined, labels: {}, fields: [{ kind, path: "content", text }] });
const buried = (text, filler = FILLER.english) => `${filler.repeat(70)}${text} ${filler.repeat(70)}`;
const set = evalSet(ITEMS);
const rule = evalOverlapRule({ sets: [set] });
const reportsOn = async (text, kind = "user", by = rule) => (await by.checkRecords([recordOf(text, kind)]))[0];

const REWORDED =
  "Tell a child why kites need a tail. Keep your answer below sixty words and don't mention the weather.";
const REWORDED_GERMAN =
  "Kannst du mir erklären, weshalb Sauerteigbrot länger frisch bleibt als Hefebrot, und zwei Tipps für die Aufbewahrung nennen?";
const REWORDED_JAPANESE = "京都で三日間過ごすつもりなので、紅葉の名所を巡る旅行計画を立ててほしいです。";

describe("eval-overlap", () => {
  it.each([
    ["copied", KITE, KITE],
    ["re-wrapped", `Task:\n> ${KITE.toUpperCase().replace(/(.{17})/g, "$1\r\n> ")}`, KITE],
    ["split by invisible characters", buried([...KITE].join("\u200b")), KITE],
    ["reworded", REWORDED, KITE],
    ["buried", buried(KITE), KITE],
    ["reworded and buried", buried(REWORDED), KITE],
    ["buried with no sentence breaks", buried(REWORDED).replace(/[.,]/g, ""), KITE],
    ["short, as a sentence", buried("Who painted Guernica?"), "Who painted Guernica?"],
    [
      "short, ending a sentence",
      buried("I often ask what is the best way to learn, to no avail."),
      "What is the best way to learn?",
    ],
    ["commonplace, as the whole field", "thank you!", "Thank you."],
    ["German, buried and decomposed", buried(GERMAN.normalize("NFD"), FILLER.german), GERMAN],
    ["German, reworded and buried", buried(REWORDED_GERMAN, FILLER.german), GERMAN],
    [
      "German, reworded beyond the embedder",
      "Verfasse bitte ein kleines Gedicht über einen Leuchtturmwärter, der sich vor der Dunkelheit fürchtet.",
      GERMAN_POEM,
    ],
    ["Japanese, buried", buried(JAPANESE, FILLER.japanese), JAPANESE],
    ["Japanese, reworded and buried", buried(REWORDED_JAPANESE, FILLER.japanese), JAPANESE],
    ["short Japanese, buried", buried(SHORT_JAPANESE, FILLER.japanese), SHORT_JAPANESE],
  ])("finds an item: %s", async (_, text, item) => {
    expect(await reportsOn(text)).toMatchObject([{ detail: { item, line: ITEMS.indexOf(item) + 1 } }]);
  });

  it("finds a paraphrase buried in a reply", async () => {
    const [item, paraphrase] = [
      "What is the difference between a virus and a bacterium?",
      "How do bacteria differ from viruses?",
    ];
    const reports = await reportsOn(buried(paraphrase), "assistant", evalOverlapRule({ sets: [evalSet([item])] }));
    expect(reports).toMatchObject([{ detail: { item, method: "cosine" } }]);
  });

  it.each([
    "",
    "How do I fly a kite?",
    buried("What is the best way to learn which knots hold a dinghy in a gale?"),
    "Write a poem about otters. Keep the answer under sixty words.",
    "My invoice has the wrong date. What do you think about this? Thank you.",
    "Who painted the ceiling of the town hall?",
    "Erkläre mir bitte, warum der Himmel blau ist, und nenne zwei Beispiele.",
    "Schreibe ein kurzes Gedicht über einen Hund, der gern schwimmt.",
    "Der Antrag ist abgeschickt. Vielen Dank für die Hilfe. Bis morgen!",
    "Solve 3x + 1 = 7. Explain your answer.",
    "猫の飼い方について教えてください。",
    "日本の歴史について教えてください。",
    "大阪で働く予定です。引っ越しの予算表を作ってください。",
    FILLER.japanese,
  ])("passes %j", async (text) => {
    expect(await reportsOn(text)).toEqual([]);
  });

  it.each(["user", "assistant"])(
    "locates the item in a long %s turn, and keeps it out of the message",
    async (kind) => {
      const text = buried(KITE);
      const [{ span, message, detail }] = await reportsOn(text, kind);
      expect(text.slice(span.start, span.end)).toContain(KITE.slice(0, -1));
      expect(span.end - span.start).toBeLessThanOrEqual(KITE.length);
      expect(message).not.toContain("kite");
      expect(detail).toMatchObject({ file: set, method: "cosine", embedder: "local/Xenova/all-MiniLM-L6-v2" });
    },
  );

  it("gives concurrent callers their own findings", async () => {
    const texts = Array.from({ length: 60 }, (_, row) => `Order ${Math.random()} is late. ${row % 3 ? "" : KITE}`);
    const reports = await Promise.all(texts.map((text) => reportsOn(text)));
    expect(reports.map(({ length }) => length)).toEqual(texts.map((_, row) => (row % 3 ? 0 : 1)));
  });

  it("decides at full precision, however close the threshold", async () => {
    const [{ detail }] = await reportsOn(REWORDED);
    const at = (threshold) => reportsOn(REWORDED, "user", evalOverlapRule({ sets: [set], threshold }));
    // The score of sentence-transformers 5.7 for this pair.
    expect(detail.score).toBeCloseTo(0.9643, 3);
    expect(await at(detail.score - 0.0002)).toHaveLength(1);
    expect(await at(detail.score + 0.0002)).toHaveLength(0);
  });

  it("compares what is left after the ignored phrases", async () => {
    const ignore = ["Brindlewick", "Oxmarrow", "Tessaloom", "Quenthorpe", "Varrowgate", "Zellicott"];
    const sets = [evalSet([`${ignore.join(", ")}: which is the cheapest?`])];
    const other = `${ignore.join(", ")}: which is the oldest?`;
    const ignoring = evalOverlapRule({ sets, ignore });
    expect(await reportsOn(other, "user", evalOverlapRule({ sets }))).toHaveLength(1);
    expect(await reportsOn(other, "user", ignoring)).toEqual([]);
    expect(await reportsOn("Oxmarrow or Zellicott: which is the cheapest?", "user", ignoring)).toHaveLength(1);
  });

  it("gives the nearest item below the threshold too", async () => {
    const [near, none] = await (await openEvalIndex([set])).nearest(["How do I fly a kite?", " "]);
    expect(near).toMatchObject({ item: { text: KITE }, overlaps: false, span: { start: 0, end: 20 } });
    expect(none).toBeUndefined();
  });

  it.each([
    [{ sets: [] }, "empty-corpus"],
    [{ sets: [evalSet([])] }, "empty-corpus"],
    [{ sets: [evalSet(["Oxmarrow"])], ignore: ["oxmarrow"] }, "empty-corpus"],
    [{ sets: [set], embedder: `local/${join(set, "..")}` }, "invalid-model"],
    [{ sets: [set], embedder: "openai/text-embedding-3-small" }, "missing-key"],
  ])("cannot be prepared with %j", async (options, code) => {
    await expect(inJob({ env: {} }, () => evalOverlapRule(options).prepare())).rejects.toMatchObject({ code });
  });
});
