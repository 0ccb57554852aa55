import { type Scope, seededRandom, shuffled, z } from "agar/kit";

const HAND_SIZE = 8;
const HANDS = 499;

const listsSchema = z.record(z.string(), z.array(z.string()).min(1));

/**
 * Hands of briefs for a fan-out's `vary`, each brief with a `setting` and one entry of each list in `vars.briefs`.
 * Every item of a call then has a starting point of its own, where plain `vary` would give them all the same.
 */
export function dealBriefs(vars: Scope): Record<string, string | undefined>[][] {
  const lists = Object.entries(listsSchema.parse({ ...(vars.briefs as object), setting: vars.settings }));
  const random = seededRandom("briefs");
  return Array.from({ length: HANDS }, () => {
    const decks = lists.map(([name, list]) => [name, shuffled(list, random)] as const);
    return Array.from({ length: HAND_SIZE }, (_, place) =>
      Object.fromEntries(decks.map(([name, deck]) => [name, deck[place % deck.length]])),
    );
  });
}
