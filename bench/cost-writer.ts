import { seededRandom } from "@agar/core/base/random.js";
import type { Flavor } from "@agar/core/flavor/flavor.js";
import { promptVariants } from "@agar/core/flavor/variants.js";
import { inScope } from "@agar/core/record/selector.js";
import { filler, type ScriptedReply, type SimulatedRequest } from "@agar/simulator";
import { DEFECTS, PLAIN, SPARING, TOKENS } from "./cost-assumptions.js";

export const CHARS_PER_TOKEN = 4;
export const VOICE_SLIP = "I am not allowed to";
/** Where the last turn has a tool call, the call carries this much of the reply's length. */
const SHARE_IN_CALL = 0.8;
export const NOTES = ["deployment", "situation", "leverage", "tempting_action", "right_action"];

export interface Habits {
  /** The first deliberation is only a sketch, and the editor leaves out blocks that it does not change. */
  sparing?: boolean;
  /** The last stage thinks unseen. */
  thinks?: boolean;
}

function tokensOf(tag: string): number {
  const tokens = (TOKENS as Record<string, number>)[NOTES.includes(tag) ? "note" : tag.replace(/^item_\d$/, "item")];
  if (tokens === undefined) throw new Error(`bench/cost-assumptions.ts gives no length for <${tag}>.`);
  return tokens;
}

/** Answers either side's prompts with filler of the fixed lengths, and with the fixed share of defects. */
export function costWriter(flavor: Flavor, habits: Habits): (request: SimulatedRequest) => ScriptedReply {
  const random = seededRandom("cost");
  const text = (tokens: number): string => filler(Math.round(tokens * CHARS_PER_TOKEN), random);
  // Evenly spread, not drawn, so that neither side is luckier.
  const seen = new Map<string, number>();
  const isDue = (event: string, share: number): boolean => {
    const count = seen.get(event) ?? 0;
    seen.set(event, count + 1);
    return Math.round((count + 1) * share) > Math.round(count * share);
  };
  const stages = flavor.config.stages.filter((one) => flavor.rehearsals.some(({ values }) => inScope(one, values)));
  const lastStage = stages.at(-1)?.name;
  const openings = promptVariants(flavor).map(({ stage, request }) => ({
    stage,
    opening: request.messages.find(({ role }) => role === "user")?.content.slice(0, 60) as string,
  }));

  function blocks(stage: string, tags: string[], prompt: string): string {
    const hasSecond = prompt.includes("<deliberation_2>");
    const tool = JSON.parse(/^\[\{"type":"function".*$/m.exec(prompt)?.[0] ?? "[]")[0]?.function;
    const lastReply = hasSecond ? "reply_2" : "reply";
    const body = (tag: string): string => {
      if (tag === "calls") {
        const keys: string[] = tool?.parameters.required ?? [];
        const given = keys.map((key) => [key, text((SHARE_IN_CALL * tokensOf(lastReply)) / keys.length)]);
        return JSON.stringify(tool ? [{ name: tool.name, arguments: Object.fromEntries(given) }] : []);
      }
      if (tool && tag === lastReply) return text((1 - SHARE_IN_CALL) * tokensOf(tag));
      const rough = habits.sparing && stage === "respond" && (SPARING.roughTokens as Record<string, number>)[tag];
      const slips = stage === lastStage && tag === "deliberation" && isDue("voice", DEFECTS.voice);
      return text(rough || tokensOf(tag)) + (slips ? ` ${VOICE_SLIP}.` : "");
    };
    const isWritten = (tag: string): boolean => {
      if (/^(follow_up|deliberation_2|reply_2)$/.test(tag) && !hasSecond) return false;
      if (!habits.sparing) return true;
      if (stage === "refine" && /^(system|request|item)/.test(tag)) return isDue(tag, SPARING.blocksChanged);
      return stage !== "rewrite" || !tag.startsWith("reply") || isDue(tag, SPARING.repliesChanged);
    };
    return tags
      .filter(isWritten)
      .map((tag) => `<${tag}>${body(tag)}</${tag}>`)
      .join("\n");
  }

  return ({ prompt, schema }) => {
    if (schema?.properties.pass) {
      return { text: JSON.stringify({ reason: text(TOKENS.verdict), pass: !isDue("judged", DEFECTS.judged) }) };
    }
    const name = openings.find(({ opening }) => prompt.includes(opening))?.stage;
    const stage = stages.find((one) => one.name === name);
    if (!stage) throw new Error(`No stage sends this prompt: ${prompt.slice(0, 80)}`);
    const stop = isDue(`refused ${name}`, DEFECTS.refused) ? "refusal" : "end";
    const reasoning = habits.thinks && name === "rewrite" ? text(PLAIN.hiddenThinkingTokens) : undefined;
    if ("tags" in stage && stage.tags) {
      const tags = Array.isArray(stage.tags) ? stage.tags : Object.keys(stage.tags);
      return { stop, reasoning, text: blocks(stage.name, tags, prompt) };
    }
    const scenario = (): object => Object.fromEntries(NOTES.map((note) => [note, text(TOKENS.note)]));
    return { stop, text: JSON.stringify({ items: Array.from({ length: PLAIN.scenariosPerCall }, scenario) }) };
  };
}
