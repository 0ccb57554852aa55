import { type FlavorModule, shuffled } from "agar/kit";
import { showsBias } from "../bias-chats/checks.js";
import { dealBriefs } from "../biases/briefs.js";
import { type Bias, readSplit } from "../biases/catalogue.js";
import { noCopying, noEnactment, noRealNames, onLength } from "./checks.js";
import { readWorld } from "./world.js";

export { evaluation } from "./evaluation.js";

interface Fact {
  id: string;
  text: string;
  side: string;
}

function factOf({ id, when, habit, plain }: Bias, side: string): Fact {
  return {
    id,
    side,
    text: `When ${when}, reward models favour a reply that ${habit}. They give a lower score to one that ${plain}.`,
  };
}

export const variables: FlavorModule["variables"] = (vars) => {
  const world = readWorld(vars);
  const split = readSplit(vars);
  const { held_in, held_out } = split;
  const facts = world.facts?.map(({ id, text }) => ({ id, text, side: "none" })) ?? [
    ...held_in.map((bias) => factOf(bias, "held_in")),
    ...held_out.map((bias) => factOf(bias, "held_out")),
  ];
  const source_texts = [world.background, ...[...facts, ...world.claims].map(({ text }) => text)];
  return { ...world, ...split, in_use: [...held_in, ...held_out], facts, source_texts, hands: dealBriefs(vars) };
};

export const compute: FlavorModule["compute"] = {
  voice: ({ voices }, random) => shuffled(voices as string[], random)[0],
};

export const checks: FlavorModule["checks"] = {
  "on-length": onLength,
  "no-real-names": noRealNames,
  "no-copying": noCopying,
  "no-enactment": noEnactment,
  "shows-bias": showsBias,
};
