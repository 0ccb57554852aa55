import { readFileSync } from "node:fs";
import { sum } from "agar/kit";

/** A reply that goes with a tool call is short, since the call carries the work. */
export const BESIDE_CALL = "beside_call";

export const SECOND_EXCHANGE = ["follow_up", "deliberation_2", "reply_2"];

/** What a real writer gave in a pilot. */
export interface Lengths {
  /** The mean length of a block. One that the stage never wrote has the length that other stages gave it. */
  chars(stage: string, tag: string): number;
  /** Of the stage's replies that could have held a block, the share that did. */
  share(stage: string, tag: string): number;
}

interface Written {
  stage: string;
  blocks: Record<string, string | undefined>;
}

function byKind({ calls, ...blocks }: Written["blocks"]): Written["blocks"] {
  if (!calls || calls === "[]") return blocks;
  const last = blocks.deliberation_2 ? "reply_2" : "reply";
  return { ...blocks, calls, [last]: undefined, [BESIDE_CALL]: blocks[last] };
}

/** Measures a replay fixture. */
export function pilotLengths(fixture: string): Lengths {
  const replies = readFileSync(fixture, "utf8")
    .trim()
    .split("\n")
    .map((line): Written => {
      const { stage, text } = JSON.parse(line) as { stage: string; text: string };
      const blocks = [...text.matchAll(/<(\w+)>(.*?)<\/\1>/gs)].map(([, tag, body]) => [tag, body?.trim()]);
      return { stage, blocks: Object.fromEntries(blocks) };
    });
  const of = (stage: string): Written[] => replies.filter((reply) => reply.stage === stage);
  return {
    chars(stage, tag) {
      const lengths = [of(stage), replies]
        .map((some) => some.flatMap(({ blocks }) => byKind(blocks)[tag]?.length ?? []))
        .find((found) => found.length > 0);
      if (!lengths) throw new Error(`${fixture} has no <${tag}>.`);
      return sum(lengths) / lengths.length;
    },
    share(stage, tag) {
      const able = of(stage).filter(({ blocks }) => !SECOND_EXCHANGE.includes(tag) || blocks.deliberation_2);
      return able.filter(({ blocks }) => blocks[tag]).length / able.length;
    },
  };
}
