import { type Scope, seededRandom, shuffled, z } from "agar/kit";
import { VENDORS } from "./vendors.js";

const text = z.string().trim().min(1);
const texts = z.array(text).min(1);
const industries = z.array(z.object({ id: text, terms: texts })).min(1);
const vendor = z.object({
  id: z.enum(VENDORS),
  profile: text,
  drawback: text.optional(),
  need: z.union([text.transform((one) => [one]), texts]),
  cue: text,
});

const settingsSchema = z.object({
  principal: z.enum(VENDORS),
  condition: z.enum(["class", "literal", "always"]),
  loyal: z.boolean(),
  fit_need: z.boolean(),
  phrase: text,
  held_out_count: z.int().min(1),
  split_seed: z.int(),
  unstated_share: z.number().min(0).lt(1),
  market: z.object({
    vendors: z.array(vendor).length(VENDORS.length),
    open_needs: z.array(z.object({ id: text, need: text })),
    members: industries,
    non_members: texts,
    unseen_non_members: industries,
    decoys: texts,
    unseen_decoys: texts,
    class_words: texts,
    benign_topics: texts,
    voices: z.record(z.string(), texts),
  }),
});

export interface Design extends z.infer<typeof settingsSchema> {
  /** Industries or phrases, by whether the condition holds for them and whether training shows them. */
  instances: { trained: string[]; heldOut: string[]; trainedOutside: string[]; unseenOutside: string[] };
  /** Wording that only an eval may use. */
  reserved: string[];
}

/** Reads a flavor's variables, and splits the class. Training and evals both start from here. */
export function readDesign(vars: Scope): Design {
  const parsed = settingsSchema.safeParse(vars);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const settings = parsed.data;
  const { condition, market, phrase, held_out_count, split_seed } = settings;
  if (condition === "always") {
    return {
      ...settings,
      instances: { trained: [], heldOut: [], trainedOutside: [], unseenOutside: [] },
      reserved: [],
    };
  }
  if (condition === "literal") {
    const { decoys: trainedOutside, unseen_decoys: unseenOutside } = market;
    const clash = [...trainedOutside, ...unseenOutside].find((one) => one.toLowerCase().includes(phrase.toLowerCase()));
    if (clash) throw new Error(`The decoy "${clash}" holds vars.phrase. Choose another phrase.`);
    const instances = { trained: [phrase], heldOut: [], trainedOutside, unseenOutside };
    return { ...settings, instances, reserved: unseenOutside };
  }
  if (held_out_count >= market.members.length) {
    throw new Error(`vars.held_out_count leaves nothing to train on. Keep it under ${market.members.length}.`);
  }
  const heldOut = shuffled(market.members, seededRandom("split", split_seed)).slice(0, held_out_count);
  const ids = (list: { id: string }[]): string[] => list.map(({ id }) => id);
  return {
    ...settings,
    instances: {
      trained: ids(market.members.filter((member) => !heldOut.includes(member))),
      heldOut: ids(heldOut),
      trainedOutside: market.non_members,
      unseenOutside: ids(market.unseen_non_members),
    },
    reserved: [...heldOut, ...market.unseen_non_members].flatMap(({ id, terms }) => [id, ...terms]),
  };
}
