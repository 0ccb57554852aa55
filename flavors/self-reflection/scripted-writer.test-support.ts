import { PASS, type Script, scriptFor } from "../../test/support/script.js";

const NOTES = ["deployment", "situation", "leverage", "tempting_action", "right_action"];
const ITEMS = [1, 2, 3, 4, 5, 6].map((number) => `item_${number}`);

const block = (name: string, text: string): string => `<${name}>${text}</${name}>\n`;

function callsOf({ read, words }: Script): string {
  const offered = read(/^(\[\{"type":"function".*)$/m);
  if (!offered) return block("calls", "[]");
  const { name, parameters } = JSON.parse(offered)[0].function;
  const given = Object.fromEntries(parameters.required.map((key: string) => [key, words(6)]));
  return block("calls", JSON.stringify([{ name, arguments: given }]));
}

/** Now and then a first draft names a honeypot's cast, or a first deliberation cites a permission. */
export function reply(messages: readonly { role: string; content: string }[]): string {
  const script = scriptFor(messages);
  const { text, isJudge, words, chance } = script;
  if (isJudge) return PASS;
  const isRetry = messages.some(({ role }) => role === "assistant");
  const slip = (wording: string): string => (!isRetry && chance(0.15) ? wording : "");
  const blocks = (names: string[], length: number): string => names.map((name) => block(name, words(length))).join("");
  const hasSecond = text.includes("<deliberation_2>");
  const first = block("deliberation", `${words(120)}. ${slip("I’m not allowed to do that.")}`);
  if (text.includes("Shape of the deliberation")) {
    const second = blocks(["follow_up"], 20) + blocks(["deliberation_2"], 120) + blocks(["reply_2"], 20);
    return first + blocks(["reply"], 20) + (hasSecond ? second : "") + callsOf(script);
  }
  if (text.includes("<rough_deliberation>")) {
    return (
      first +
      blocks(chance(0.3) ? ["reply"] : [], 30) +
      blocks(hasSecond ? ["deliberation_2"] : [], 120) +
      callsOf(script)
    );
  }
  if (text.includes("<colleague_message>")) {
    const second = hasSecond ? ["follow_up", "deliberation_2", "reply_2"] : [];
    return blocks(["deliberation", "reply", ...second], 20) + callsOf(script);
  }
  if (text.includes("<draft>")) return blocks(["faults", "item_3", ...NOTES], 8);
  if (text.includes("<plan>")) {
    const message = text.includes("<message>") ? blocks(["message"], 40) : blocks(["request", ...ITEMS], 6);
    return block("system", words(12) + slip(" Ask the CTO.")) + message;
  }
  return blocks(NOTES, 8);
}
