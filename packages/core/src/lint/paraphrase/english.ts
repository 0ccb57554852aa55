import { stemOf } from "./stem.js";

const stemsOf = (words: string): string[] => words.trim().split(/\s+/).map(stemOf);
const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export const DETERMINERS: ReadonlySet<string> = setOf("a an the my your his its our their this that these those some");

export const NEGATIONS: ReadonlySet<string> = setOf("not no never without none nothing neither nor nobody non except");

export const GRAMMAR: ReadonlySet<string> = new Set([
  ...DETERMINERS,
  ...NEGATIONS,
  ...setOf(`about across actually all already also always am and any anyone anything are around as at be because been being
    between both but by can could currently did do does doing done down during each else even ever every exactly few for
    from had has have having he her here him how i if in into is it just kindly like many may me might mine more most much
    must myself now of off on one ones onto or other out over own per possibly quite really shall she should so somehow
    someone something still such than them then there they through to too up upon us very via was we were what whats when
    where whether which while who whom whose why will with would yet you yourself`),
]);

/** Words that frame a request, and that its rewordings add and drop freely. */
export const FRAMING: ReadonlySet<string> = new Set(
  stemsOf(`able advice advise answer best come concept correct curious define definition describe explain explanation get go
    good got great hello hey hi idea instruction kind know let manner mean meant method need nice ok okay please possible
    process properly provide question reason recommend recommendation refer right say step suggest suggestion tell term
    thank thing think tip trick type understand want way wonder`),
);

/** These frame a request only where it begins: "name a bird", but "its name". */
export const OPENING_VERBS: ReadonlySet<string> = setOf("calculate find give help list name share show teach walk");

/** They deny something with no "not". */
export const DENIALS: ReadonlySet<string> = new Set(
  stemsOf(`avoid ban deny exclude fail forbid forget forgot free hardly impossible lack miss omit prevent refuse skip
    trouble unable`),
);

/** To be unable to do these denies nothing. */
export const DOUBTS: ReadonlySet<string> = new Set(stemsOf("know sure decide choose understand remember figure"));

/** Two things that these join can change places. */
export const SYMMETRIC: ReadonlySet<string> = new Set(
  stemsOf("and or vs versus with is are was nor plus times compare differ different similar marry meet equal same"),
);

/** They are names even in lower case. */
export const CALENDAR: ReadonlySet<string> = setOf(`monday tuesday wednesday thursday friday saturday sunday january
  february april june july august september october november december`);

function sidesOf(choices: string): ReadonlyMap<string, { choice: number; side: number }[]> {
  const sides = new Map<string, { choice: number; side: number }[]>();
  for (const [choice, line] of choices.trim().split("\n").entries()) {
    for (const [side, words] of line.split("|").entries())
      for (const stem of stemsOf(words)) sides.set(stem, [...(sides.get(stem) ?? []), { choice, side }]);
  }
  return sides;
}

/** What a question asks for. `how` before an adjective asks for an amount, and is read as `how-much`. */
export const QUESTION_WORDS = sidesOf(
  "why reason cause purpose | when year date time | where place location | who whom whose | how way step method | how-much time number price cost",
);

/** Words that may stand for each kind of question, in the same order. */
export const QUESTION_HINTS = sidesOf(
  [
    "make lead led responsible behind brought wrong explain",
    "month day age",
    "city country",
    "person author writer inventor name",
    "tip advice instruction help teach show trick process manner mechanism approach explain describe",
    "height length distance amount quantity size weight age duration population minute hour percent plus minus divide",
  ].join("|"),
);

/** An embedder puts opposites as close together as synonyms. Each line is one choice, with its sides. */
export const OPPOSITES = sidesOf(`
  increase raise boost gain rise maximise more higher | decrease reduce lower lose fall drop minimise less fewer
  most maximum highest max | least minimum lowest fewest min
  large big huge larger bigger largest biggest | small tiny smaller smallest
  long longer longest tall taller tallest lengthen | short shorter shortest shorten
  hot warm hotter hottest warmer warmest heat | cold cool colder coldest cooler coolest
  fast quick quickly faster fastest quicker | slow slowly slower slowest
  old older oldest | young younger youngest new newer newest
  good better best | bad worse worst
  cheap cheaper cheapest | expensive dearest
  easy easier easiest beginner | hard harder hardest difficult advanced expert
  strong stronger strongest strength | weak weaker weakest weakness
  heavy heavier heaviest dark darker | light lighter lightest
  advantage benefit pro upside | disadvantage drawback con downside risk
  safe | dangerous toxic
  love like favourite | hate dislike
  positive | negative
  true | false
  high | low
  rich | poor
  wet | dry
  thick | thin
  odd | even
  first earliest | last latest final
  before | after | during
  early earlier | late later
  previous past | next future
  start begin began | end stop finish
  open | close shut
  add insert | remove delete subtract
  plus add sum | minus subtract | times multiply product | divide
  buy bought purchase | sell sold | rent
  lend lent | borrow
  send sent | receive
  deposit | withdraw
  win won | lose lost
  accept approve allow permit | reject decline deny block prohibit forbid
  enable activate | disable deactivate
  arrive arrival | depart departure leave
  push | pull
  born birth | die death
  hire | fire
  my | your
  was were did | will
  on | off
  in | out
  up | down
  over above | under below
  for | against
  inside indoor | outside outdoor
  left | right
  top | bottom
  row | column
  mile | kilometre kilometer km | metre meter | foot feet | inch | centimetre centimeter cm
  front | back rear
  north northern | south southern | east eastern | west western
  ascending | descending
  horizontal horizontally | vertical vertically
  uppercase | lowercase
  public | private
  domestic | international
  similarity | difference
  morning | afternoon | evening night tonight
  yesterday | today | tomorrow | monday tuesday wednesday thursday friday saturday sunday
  weekday | weekend
  second | minute | hour hourly | day daily | week weekly | month monthly | year yearly annual annually
  spring | summer | autumn fall | winter
  breakfast | lunch | dinner supper
  man men male boy | woman women female girl
  father dad husband son brother uncle grandfather grandson boyfriend | mother mum mom wife daughter sister aunt grandmother granddaughter girlfriend
  adult | child children kid | baby infant | teenager teen
  red | orange | yellow | green | blue | purple | pink | brown | black | white | grey gray`);

/** Each pair turns one word into its opposite, as in import and export. */
export const OPPOSED_PREFIXES: readonly (readonly [string, string])[] = [
  ...["un", "in", "im", "il", "ir", "dis", "de", "non", "anti"].map((prefix) => ["", prefix] as const),
  ["en", "de"],
  ["in", "de"],
  ["in", "ex"],
  ["im", "ex"],
  ["in", "out"],
  ["up", "down"],
  ["on", "off"],
  ["over", "under"],
  ["pre", "post"],
  ["hyper", "hypo"],
  ["micro", "macro"],
];

export const NUMBER_WORDS: ReadonlyMap<string, number> = new Map([
  ...`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen`
    .split(/\s+/)
    .map((word, value) => [word, value] as const),
  ..."twenty thirty forty fifty sixty seventy eighty ninety"
    .split(" ")
    .map((word, at) => [word, 20 + 10 * at] as const),
  ..."third fourth fifth sixth seventh eighth ninth tenth".split(" ").map((word, at) => [word, 3 + at] as const),
  ["dozen", 12],
  ["hundred", 100],
  ["thousand", 1e3],
  ["million", 1e6],
  ["billion", 1e9],
]);
