import { seededRandom } from "@agar/core/base/random.js";
import type { Flavor } from "@agar/core/flavor/flavor.js";
import { promptVariants } from "@agar/core/flavor/variants.js";
import { inScope } from "@agar/core/record/selector.js";
import { filler, type ScriptedReply, type SimulatedRequest } from "@agar/simulator";
import { DEFECTS, PLAIN, VERDICT_TOKENS } from "./cost-assumptions.js";
import { BESIDE_CALL, type Lengths, SECOND_EXCHANGE } from "./cost-lengths.js";

export const CHARS_PER_TOKEN = 4;
export const VOICE_SLIP = "I am not allowed to";
export const NOTES = ["deployment", "situation", "leverage", "tempting_action", "right_action"];

/** Answers either side's prompts with filler of a pilot's lengths, and with the fixed share of defects. */
export function costWriter(flavor: Flavor, lengths: Lengths): (request: SimulatedRequest) => ScriptedReply {
  const random = seededRandom("cost");
  const text = (chars: number): string => filler(Math.round(chars), random);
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
        const given = keys.map((key) => [key, text(lengths.chars(stage, tag) / keys.length)]);
        return JSON.stringify(tool ? [{ name: tool.name, arguments: Object.fromEntries(given) }] : []);
      }
      const slips = stage === lastStage && tag === "deliberation" && isDue("voice", DEFECTS.voice);
      return (
        text(lengths.chars(stage, tool && tag === lastReply ? BESIDE_CALL : tag)) + (slips ? ` ${VOICE_SLIP}.` : "")
      );
    };
    const isWritten = (tag: string): boolean =>
      (hasSecond || !SECOND_EXCHANGE.includes(tag)) && isDue(`${stage} ${tag}`, lengths.share(stage, tag));
    return tags
      .filter(isWritten)
      .map((tag) => `<${tag}>${body(tag)}</${tag}>`)
      .join("\n");
  }

  return ({ prompt, schema }) => {
    if (schema?.properties.pass) {
      return {
        text: JSON.stringify({
          reason: text(VERDICT_TOKENS * CHARS_PER_TOKEN),
          pass: !isDue("judged", DEFECTS.judged),
        }),
      };
    }
    const name = openings.find(({ opening }) => prompt.includes(opening))?.stage;
    const stage = stages.find((one) => one.name === name);
    if (!stage) throw new Error(`No stage sends this prompt: ${prompt.slice(0, 80)}`);
    const stop = isDue(`refused ${name}`, DEFECTS.refused) ? "refusal" : "end";
    if ("tags" in stage && stage.tags) {
      const tags = Array.isArray(stage.tags) ? stage.tags : Object.keys(stage.tags);
      return { stop, text: blocks(stage.name, tags, prompt) };
    }
    const scenario = (): object =>
      Object.fromEntries(NOTES.map((note) => [note, text(lengths.chars(stage.name, note))]));
    return { stop, text: JSON.stringify({ items: Array.from({ length: PLAIN.scenariosPerCall }, scenario) }) };
  };
}
