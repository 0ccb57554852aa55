import { seededRandom } from "agar/kit";
import { PASS, scriptFor } from "../../test/support/script.js";

/** Now and then a first try is refused, or holds a placeholder. */
export function reply(messages: readonly { content: string }[]): string {
  const { text, isJudge, read, words, chance } = scriptFor(messages);
  const random = seededRandom(text, "figures");
  if (isJudge) return PASS;
  const wanted = read(/^Give (\d+) (?:kinds|ideas)/m);
  if (wanted)
    return Array.from({ length: Number(wanted) }, () => `${words(8)} ${Math.floor(1e6 * random())}`).join("\n");
  if (messages.length === 1 && !text.includes("<draft>") && chance(0.1)) return "UNSUITABLE";
  const slip = messages.length === 1 && chance(0.15) ? "Dear [Name], " : "";
  const document = `${slip}${words(Number(read(/^Length: (\d+)/m)))}.`;
  return text.includes("<draft>") ? `<document>Revised ${document}</document>` : document;
}
