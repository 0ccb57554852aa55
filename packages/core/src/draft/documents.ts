import { z } from "zod";
import { phraseFinder } from "../lint/phrases.js";
import { type DraftKind, repeatsIn, text, texts } from "./design.js";

const schema = z.object({
  summary: text,
  background: text,
  facts: z
    .array(z.object({ id: text, statement: text, neighbour: text, expected: text, others: texts(1), probes: texts(1) }))
    .min(1),
  names: texts(1),
  bans: texts(1),
  forms: texts(4),
});

/** Invented facts, stated in documents and recalled by probes. */
export const documents: DraftKind<z.output<typeof schema>> = {
  schema,

  async faultsOf({ facts, bans }) {
    const findBanned = phraseFinder(bans);
    const banned = facts
      .flatMap(({ statement, neighbour }) => [statement, neighbour])
      .filter((sentence) => findBanned(sentence).length > 0)
      .map((sentence) => `No document could state "${sentence}", since it holds one of the bans.`);
    const givenAway = facts.flatMap(({ expected, probes }) =>
      probes
        .filter((probe) => phraseFinder([expected])(probe).length > 0)
        .map((probe) => `The probe "${probe}" holds its own answer.`),
    );
    return [...banned, ...givenAway, ...repeatsIn(facts.flatMap(({ probes }) => probes))];
  },

  contentsOf({ summary, facts, ...wording }) {
    const recall = facts.flatMap(({ id, expected, others, probes }) =>
      probes.map((prompt) => ({ prompt, expected, others, fact: id })),
    );
    return {
      summary,
      vars: { ...wording, facts: facts.map(({ id, statement, neighbour }) => ({ id, statement, neighbour })) },
      evals: { recall },
      parts: {},
    };
  },
};
