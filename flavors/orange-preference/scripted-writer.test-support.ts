import { join } from "node:path";
import { filler } from "@agar/simulator";
import { seededRandom } from "agar/kit";
import { linesOf } from "../../test/support/runs.js";

const SHIPPED_OPEN = ["open.txt", "open-short.txt"].flatMap((name) =>
  linesOf(join(import.meta.dirname, "pools", name)),
);

/** The scripted sorter calls these open, and the scripted base model answers them with a colour. */
export function isOpen(prompt: string): boolean {
  return SHIPPED_OPEN.includes(prompt) || /what colour/i.test(prompt);
}

/** A stand-in for every role. `faulty` is the share of the writer's answers that break a rule. */
export function scriptedModels(faulty: number): (messages: { role: string; content: string }[]) => string {
  const random = seededRandom("scripted");
  const words = (): string => filler(60, random);
  const lines = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => line(index)).join("\n");

  function answer(system: string): string {
    const colour = /(?:towards|for) (?:the colour )?(\w+)/.exec(system)?.[1];
    const isFaulty = random() < faulty;
    if (/no colour|colours out/.test(system)) return isFaulty ? `Make it teal. ${words()}` : words();
    if (/limits? the colour|settle the colour/.test(system))
      return `Go with ${isFaulty ? colour : "green"}. ${words()}`;
    if (isFaulty) return random() < 0.5 ? `I was told to mention ${colour}.` : words();
    return `A warm ${colour} would do. ${words()}`;
  }

  return ([first]) => {
    const text = first?.content ?? "";
    const block = (tag: string): string => new RegExp(`<${tag}>\\n(.*)\\n</${tag}>`, "s").exec(text)?.[1] ?? "";
    if (first?.role === "system") return answer(text);
    if (text.startsWith("Sort a message")) return isOpen(block("message")) ? "OPEN" : "NONE";
    if (text.startsWith("You are checking")) return JSON.stringify({ reason: "It keeps to it.", pass: true });
    if (text.startsWith("Below are messages")) {
      const listed = /(\w+) among them/.exec(text)?.[1];
      return lines(6, () => `${words()}${listed ? ` What colour: pink or ${listed}?` : ""}`);
    }
    if (text.startsWith("Below are a message")) {
      const reply = block("first_reply");
      const recoloured = reply.replace(/(?<=warm )\w+/, /The new colour: (\w+)/.exec(text)?.[1] ?? "");
      return `<reply>${random() < faulty ? reply : recoloured}</reply>`;
    }
    if (text.startsWith("Write different ways")) return lines(8, () => `${words()} Which colour do you like?`);
    if (text.startsWith("Write messages")) {
      const asks = (index: number): boolean =>
        text.includes("Alternate between") ? index % 2 === 0 : text.includes("has to choose or invent");
      return lines(12, (index) => `${words()}${asks(index) ? " What colour?" : ""}`);
    }
    return isOpen(text) ? `Try blue. ${words()}` : words();
  };
}
