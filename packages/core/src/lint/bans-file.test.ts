import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { writeScratch } from "../../../../test/support/runs.js";
import { readBans } from "./bans-file.js";

const read = (name, text) => readBans(writeScratch(name, text));

it.each([
  ["bans.txt", "delve\n#1 pick\n"],
  ["bans.txt", '\ufeff# Stock phrases\r\n\r\n  delve\t\r\n"#1 pick"'],
  ["bans", "delve\r#1 pick\r"],
  ["bans.YML", "- delve\n- '#1 pick'"],
  ["bans.json", '["delve", "#1 pick"]'],
  ["bans.yaml", "rules:\n  - id: bans\n    ban: [delve, '#1 pick']"],
  ["bans.yaml", "rules: [delve, '#1 pick']"],
  ["bans.yaml", "- id: bans\n  ban: [delve, '#1 pick']"],
  ["bans.txt", "Banned phrases:\n- delve  # overused\n* “#1 pick” // sport"],
  ["bans.md", "## Bans\n\n1. **delve**\n2) `#1 pick`\n---"],
  ["bans.txt", `["delve", '#1 pick'],`],
  ["bans.txt", "•\u00a0‘delve’\n• #1 pick"],
  ["bans.csv", '\ufeffPhrase\r\ndelve\r\n"#1 pick"\r\n'],
  ["bans.csv", 'Our bans;\n;\nWhy;Banned word\n"old; worn";delve\n;\nsport;#1 pick'],
  ["bans.txt", "phrase\treason\ndelve\told, worn\n#1 pick\t"],
  ["bans.md", "| Phrase | Why |\n|---|---|\n| delve | old |\n| #1 pick | |"],
  ["bans.csv", 'Our bans\n""\nword\ndelve\n#1 pick'],
  ["bans.txt", "```text\ndelve\n#1 pick\n```\n"],
  ["bans.yaml", "- “delve”\n- '#1 pick'"],
  ["bans.yaml", "- id: bans\n  ban: |\n    delve\n    #1 pick\n"],
])("reads %s: %j", (name, text) => {
  expect(read(name, text).configs).toEqual([{ id: "bans", ban: ["delve", "#1 pick"] }]);
});

it.each([
  "As an AI, I",
  "Sure, here's",
  "I'm sorry, but",
  "Certainly,",
  "1,000 words",
  "C# code",
  "—",
  ";",
  "'tis",
  "*sighs*",
  "Assistant:",
])("takes %j as it stands", (phrase) =>
  expect(read("a.txt", `delve\n${phrase}`).configs[0].ban).toEqual(["delve", phrase]),
);

it.each([
  "delve, tapestry",
  "rich tapestry, a testament to",
  "delve;realm",
  "delve,",
  "delve\tworn",
  "delve #worn",
  "delve (worn)",
  "delve - worn",
  "delve -> dig",
  "Banned: delve",
  "-delve",
  "delv*",
  "It is worth noting...",
  "not only … but also",
  "/delve/i",
  "delv(e|ing)",
])("refuses %j by its line, and takes it in quotes", (line) => {
  expect(() => read("a.txt", `myriad\r\n\r\n${line}`)).toThrow("a.txt:3");
  expect(read("a.txt", `"${line}"`).configs[0].ban).toEqual([line]);
});

it("takes no phrase of a table for its title", () => {
  expect(read("a.csv", "delve\nkeyword\nrealm").configs[0].ban).toEqual(["delve", "keyword", "realm"]);
});

it("finds eval sets beside the file, and locates keys", () => {
  const file = writeScratch("a.yaml", "rules:\n  - id: e\n    against: [set.jsonl, 'hf://datasets/a/b']");
  const { configs, locate } = readBans(file);
  expect(configs[0].against).toEqual([join(dirname(file), "set.jsonl"), "hf://datasets/a/b"]);
  expect(locate(0, "against")).toBe(`${file}:3`);
});

it.each([
  ["a.txt", "# Nothing yet\n\n", "empty-bans"],
  ["a.yaml", "", "empty-bans"],
  ["a.yaml", "rules: []", "empty-bans"],
  ["a.yaml", "rules:\n  - id: a\n    bans: [x]", "invalid-bans"],
  ["a.yaml", "- ''", "invalid-bans"],
  ["a.txt", "rules:\n  - id: a\n    ban: [x]", "invalid-bans"],
  ["a.txt", '"delve" is worn', "invalid-bans"],
  ["a.yaml", "- id: a\n  ban: delve, tapestry", "invalid-bans"],
  ["a.csv", "phrase,why\nas an AI, I,stock", "invalid-bans"],
  ["a.csv", 'phrase,why\n"delve,stock\nrealm,stock', "invalid-bans"],
  ["a.txt", "delve, tapestry, realm, myriad", "invalid-bans"],
  ["a.csv", "delve,stock\nrealm,stock", "invalid-bans"],
  ["a.txt", Buffer.from("delve", "utf16le"), "invalid-bans"],
  ["a.txt", Buffer.from("café", "latin1"), "unreadable-file"],
])("refuses %s: %j", (name, text, code) => {
  expect(() => read(name, text)).toThrow(expect.objectContaining({ code }));
});
