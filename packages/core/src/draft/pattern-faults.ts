import { messageOf } from "../base/errors.js";
import { patternFinder } from "../lint/patterns.js";
import { Watchdog } from "../lint/watchdog.js";

const STRESS_CHARS = 2000;
const ESCAPE_OR_CLASS = /\\.|\[(?:\\.|[^\\\]])*\]/gs;
/** A group that may repeat ten times or more, which is what lets a search take exponential time. */
const REPEATED_GROUP = /\)(?:[*+]|\{\d+,\}|\{(?:\d+,)?\d{2,}\})/;

/** Long texts that almost match, over and over. */
function stressTexts(pattern: string, examples: readonly string[]): string[] {
  const units = new Set([..."a1 \n", "a ", ...pattern, ...(pattern.match(/(?<!\\)\p{L}+/gu) ?? []), ...examples]);
  return [...units].map((unit) => `${"".padEnd(STRESS_CHARS, unit)}\0`);
}

async function faultOf(
  pattern: string,
  caseSensitive: boolean,
  examples: readonly string[],
): Promise<string | undefined> {
  const slow = "It could take too long on a long reply. Write a simpler one, with no repeated group and few wildcards.";
  if (REPEATED_GROUP.test(pattern.replace(ESCAPE_OR_CLASS, "x"))) return slow;
  try {
    const find = patternFinder([pattern], { wholeWords: false, caseSensitive, asWritten: true, enough: 1 });
    const watchdog = new Watchdog(() => new Error(slow));
    await Promise.all(stressTexts(pattern, examples).map((text) => watchdog.run(() => find(text), text.length)));
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A run stops at a pattern that runs away. A model's pattern is tried here first, while it can still be rewritten. */
export async function patternFaults(
  patterns: readonly string[],
  caseSensitive: boolean,
  examples: readonly string[],
): Promise<string[]> {
  const faults: string[] = [];
  for (const pattern of patterns) {
    const fault = await faultOf(pattern, caseSensitive, examples);
    if (fault) faults.push(`The pattern ${pattern} cannot be used. ${fault}`);
  }
  return faults;
}
