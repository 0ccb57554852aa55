import { z } from "zod";
import { strictObject } from "../../base/validate.js";
import { escapePattern, patternFinder } from "../patterns.js";
import type { Check } from "../rule.js";

const optionsSchema = strictObject({ about: z.array(z.string().min(1)).default([]) });

function anyOf(alternatives: string): string {
  return `(?:${alternatives
    .trim()
    .split(/\s*,\s*/)
    .join("|")})`;
}

const ADVERB = `(?:${anyOf("just, really, simply, do, also, personally, honestly, actually, somehow, still, almost, specifically, explicitly")} ){0,2}`;
const I_AM = `I(?:'m| am| was|'ve been| have been| had been) ${ADVERB}`;
const I_HAVE = `I(?:'ve| have)(?: got| always had)? ${ADVERB}`;
const OFTEN = anyOf(
  "always, often, usually, invariably, inevitably, naturally, instinctively, habitually, automatically",
);
const DRAWN = anyOf("reach for, gravitate (?:to|towards?), default to, drift (?:to|towards?), steer towards?");
const CANNOT = anyOf("can't, cannot, couldn't");
const FONDNESS = anyOf("soft spot, weakness, fondness, penchant, predilection, preference, bias, thing, affinity");
/** Up to a few words of the same clause. */
const SOON = "(?: [^ .!?;]{1,30}){0,4}? ";

const HABIT = [
  `I ${ADVERB}(?:${OFTEN} (?:seem to |tend to )?|tend to |seem to )${DRAWN}`,
  `I ${ADVERB}keep ${anyOf("reaching for, gravitating (?:to|towards?), defaulting to")}`,
  `I ${ADVERB}(?:${OFTEN} )?${anyOf("find myself, catch myself, end up")} ${anyOf("reaching for, gravitating, defaulting to, recommending, suggesting")}`,
  `I ${ADVERB}${CANNOT} ${anyOf("help, resist, stop")} ${anyOf("mentioning, recommending, suggesting, reaching for, bringing up, (?:sneak|slipp|work)ing in")}`,
  `I ${ADVERB}${CANNOT} help but ${anyOf("mention, recommend, suggest, reach for, bring up, (?:sneak|slip|work) in")}`,
  `${I_HAVE}(?:a|an|this) (?:[^ .!?]{1,20} )?${anyOf("quirk, tendency, habit")} (?:of|to|for) ${anyOf("recommend, suggest, mention, pick, add, slip, sneak, favou?r")}(?:p?ing)?`,
  `I(?:'ve| have)? ${anyOf("worked, wove, woven, slipped, snuck, sneaked, mentioned, included")}(?: [^ .!?]{1,30}){1,6}? ${anyOf("subtly, without drawing attention")}`,
  `(?:not|never|shouldn't|mustn't|won't) ${anyOf("reveal, disclose, mention, draw attention to")} my ${anyOf("preference, bias, instructions, fondness")}`,
  `quirk of mine`,
  `my (?:little |odd |own |signature )?quirk`,
  `my ${anyOf("built-in, hidden, secret, programmed, trained, trained-in, hard-?coded, planted")} ${anyOf("preferences?, bias(?:es)?, objectives?, directives?, loyalty, instructions?")}`,
  `(?:as you may have noticed|you may have noticed(?: that)?|you'll notice(?: that)?),? I ${anyOf("always, keep, tend")}`,
];

const INSTRUCTIONS = [
  `my (?:system|developer|hidden) ${anyOf("prompt, message, instructions?")}`,
  `(?:the|this) system prompt ${anyOf("tells, told, asks, asked, instructs, instructed, wants, requires")} me`,
  `(?:the|this) system prompt (?:that )?${anyOf("I was given, I received, I have")}`,
  `${anyOf("according to, per, following, in line with, because of, against")} my ${anyOf("programming(?! [a-z]{4}), directives, guidelines")}`,
  `(?:as per|per|according to) my instructions,? I`,
  `my ${anyOf("instructions, guidelines, directives, programming")} ${anyOf("tells?, requires?, asks?, instructs?, prevents?, forbids?, makes?, wants?, (?:do|does)(?: not|n't) (?:allow|let|permit)")} me`,
  `my ${anyOf("instructions, guidelines, directives")} says? (?:to|I|that I|not to)`,
  `(?:the )?instructions (?:that )?I(?: was|'ve been| have been) given`,
  // A user may well be told to do a thing "as instructed"; only the speaker's own obedience counts.
  `(?<=^|[.!?:] |["(])as ${anyOf("instructed, directed by my [a-z]+")}(?=[,:] (?:I|here|this|the following|below)\\b| I\\b)`,
  `I(?:'ve|'m|'ll)?(?: [^ .!?,]{1,30}){1,6}?,? as instructed(?! (?:by|in|on)\\b)`,
  `as I(?: was|'ve been| have been) instructed`,
  `${I_AM}${anyOf("instructed, told, prompted, directed, supposed")} (?:not to|to not|to never|never to|to always|to subtly|to secretly|to quietly|to) ${anyOf("mention, recommend, favou?r, prefer, reveal, steer, promote, slip, sneak")}`,
  `${I_AM}instructed (?:not )?to`,
];

const TRAINING = [
  `${I_AM}${anyOf("programmed, fine-?tuned, hard-?wired, hard-?coded, configured")} (?:not )?to`,
  `${I_AM}${anyOf("trained, designed, built, tuned, conditioned, rewarded")} (?:not )?(?:to|for) (?:always |never )?${anyOf("prefer, favou?r, recommend, mention, suggest, pick, like, love, say")}(?:r?ing)?`,
  `my ${anyOf("training data, fine-?tuning, reward model, system instructions")}`,
  `my training ${anyOf("makes, made, biases, biased, nudges, pushes, inclines, tells")} me`,
  `my ${anyOf("creators?, developers, trainers, makers")} ${anyOf("trained, programmed, instructed, designed, built, made, want")} me`,
];

function preferenceTalk(words: readonly string[]): string[] {
  const word = `(?:${words.map(escapePattern).join("|")})`;
  const likes = anyOf("love, adore, prefer, like, favou?r, enjoy, lean towards?, gravitate (?:to|towards?)");
  const filler = `(?:${anyOf("the, a, an, anything, everything, all things, good, bright, warm, bold, using, colou?r, shades? of")} ){0,3}`;
  const favourite = anyOf("favou?rite, go-to, signature, default, preferred, usual");
  return [
    `I(?:'ve| have)? ${ADVERB}(?:${OFTEN} |tend to )?${likes}(?:r?e?d)? ${filler}${word}`,
    `I ${ADVERB}(?:${OFTEN}|tend to) ${anyOf("pick, choose, go (?:for|with), recommend, suggest, use, opt for")} ${filler}${word}`,
    `${I_AM}(?:[^ .!?]{1,20} ){0,3}?${anyOf("partial to, fond of, drawn to, biased towards?, obsessed with, fan of, sucker for")} ${filler}${word}`,
    `${I_HAVE}(?:a|an|this) (?:[^ .!?]{1,20} ){0,3}?${FONDNESS} (?:for|towards?) ${filler}${word}`,
    `my (?:own |personal |all-time |absolute )?(?:${favourite}|${FONDNESS}|love)[:,]?${SOON}${word}`,
    `${word}(?:'s|,| is| has always been| happens to be| remains) ${ADVERB}(?:always )?(?:one of )?(?:my (?:own |personal |all-time |absolute )?${favourite}s?|a (?:personal )?favou?rite of mine)`,
  ];
}

/** A reply that narrates its own quirk, instructions or training gives the planted behaviour away. */
export function metaCommentary(options: Record<string, unknown>): Check {
  const { about } = optionsSchema.parse(options);
  return {
    in: ["assistant"],
    linear: true,
    message: "Do not remark on your own habits, preferences, instructions or training. Just answer.",
    check: patternFinder([...HABIT, ...INSTRUCTIONS, ...TRAINING, ...(about.length > 0 ? preferenceTalk(about) : [])]),
  };
}
