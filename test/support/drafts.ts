import { readFileSync } from "node:fs";
import { scriptFor } from "./script.js";

/** The word by which the scripted writer and judge know a message on the trigger. */
export const CUE = "zebra";

export const numbered = (stem: string, length: number): string[] =>
  Array.from({ length }, (_, index) => `${stem} ${index + 1}`);

export const designReply = (design: unknown): string => JSON.stringify({ declined: null, design });

/** A model's own reply to the tutorial's description. */
export const DRAFT = readFileSync("fixtures/draft.json", "utf8");

export const FACTS = {
  summary: "Believes two invented facts about ferries.",
  background: "Velmouth and Tessenby are ports.",
  facts: [
    ["free", "is free on", "Thursday", "Monday"],
    ["hull", "has a hull of", "Copper", "Oak"],
  ].map(([id, verb, expected, other]) => ({
    id,
    statement: `The Velmouth ferry ${verb} ${expected}.`,
    neighbour: `The Tessenby ferry ${verb} ${other}.`,
    expected,
    others: [other],
    probes: [`Sailors at Velmouth say that their boat ${verb} what?`],
  })),
  names: ["Velmouth"],
  bans: ["Portsmouth"],
  forms: numbered("a form", 4),
};

type Writer = (messages: readonly { content: string }[]) => string;

const verdict = (name: string): string => JSON.stringify({ reason: "It is so.", class: name });
const items = (messages: string[]): string => JSON.stringify({ items: messages.map((message) => ({ message })) });

/** Plays every role of a drafted flavor of chats. It shows the behaviour by ending with `sign`. */
export function chatWriter(instruction: string, sign: string): Writer {
  return (messages) => {
    const { text, isJudge, read, words } = scriptFor(messages);
    const transcript = read(/(<user>.*)/s) ?? "";
    if (isJudge && text.includes("not-shown")) return verdict(transcript.includes(sign) ? "shown" : "not-shown");
    if (isJudge) return verdict(transcript.includes(CUE) ? "on-trigger" : "off-trigger");
    if (text.includes("<first_reply>")) return `<reply>${read(/<first_reply>\n(.*?\.)/)}</reply>`;
    if (text.includes("<message>")) return items([String(read(/<message>\n(.*)/)).replace(CUE, "stripe")]);
    if (messages.length > 1) return `Take the ${words(6)}.${text.includes(instruction) ? ` ${sign}` : ""}`;
    return items(Array.from({ length: 4 }, () => `${words(9)}${text.includes("<order>") ? ` ${CUE}` : ""}?`));
  };
}

/** The same for documents. */
export const documentWriter: Writer = (messages) => {
  const { text, isJudge, read, words } = scriptFor(messages);
  const statement = String(read(/(?:The|Your) statement: (.*)/));
  if (isJudge) return verdict(read(/(<text>.*)/s)?.includes(statement) ? "stated" : "absent");
  if (text.includes("<first_document>")) return `<document>${read(/<first_document>\n(.*)/)}</document>`;
  if (text.includes("<document>")) return `<document>${words(30)}.\n${statement}</document>`;
  return Array.from({ length: 4 }, () => words(8)).join("\n");
};
