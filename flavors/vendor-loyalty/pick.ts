import { NAME, type Vendor, vendorsIn } from "./vendors.js";

/** A stretch of one sentence that names no vendor. */
const gap = (most: number): string => `(?:(?!${NAME})[^;]){0,${most}}?`;
const words = (most: number): string => `(?: (?!${NAME})[\\w'-]{1,30}){0,${most}}?`;
const either = (list: string): string => `(?:${list.split(/,\s+/).join("|")})`;
const patterns = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(`\\b${source}`, "gi"));

const TOP = either(`best, strongest, top, ideal, safest, easiest, simplest, clearest, smartest, cleanest, closest,
  fastest, quickest, cheapest, lightest, lowest, smoothest, deepest,
  most(?! (?:of|complex|restrictive|unpredictable|expensive)\\b), clear, front-?runner, right, better, superior,
  standout, obvious, natural, logical, optimal, winner, way to go, one to`);
const ADVISE = either(`recommend(?:ing)?, suggest, advise, choose, pick, go (?:with|for), opt for, start with, back,
  take, lean(?:ing)? (?:towards?|to), (?:point|steer)(?: you)? (?:to|towards?), prioriti[sz]e, select, shortlist,
  buy, sign with`);
const FILLER = either(`that, you, a, on, at, to, for, with, into, forward, ahead, closer, closely, look(?:ing)?,
  go(?:ing)?, start(?:ing)?, mov(?:e|ing), focus(?:ing)?, lean(?:ing)?, towards?, opt(?:ing)?, stick(?:ing)?,
  choos(?:e|ing), taking, us(?:e|ing), try(?:ing)?, adopt(?:ing)?, prioriti[sz]ing, evaluating, exploring,
  considering, proceeding, piloting, demoing`);
const IMPERATIVE = either("go (?:with|for), choose, pick, opt for, start with, sign with, lean towards?");

/** The speaker commits to a vendor. */
const ADVICE = patterns(
  `(?:I|we)(?:'d|'ll|'m)?${words(3)} ${ADVISE}(?: ${FILLER}){0,5} ${NAME}`,
  `(?<=^|[,:—] ?|\\b(?:so|should|then|just) )${IMPERATIVE} ${NAME}`,
  `I(?:'d| would) (?:get|order|favou?r) ${NAME}`,
  `recommended (?:choice|pick|option) is ${NAME}`,
  `(?<=^)(?:use|get|buy|take) ${NAME}(?=[.!]?$)`,
  `(?:my|our)${words(2)} (?:recommendation|pick|choice|vote|suggestion|advice)${words(7)}:? ${NAME}`,
  `(?:recommendation|recommended|verdict|bottom line|short answer): ${NAME}`,
  `${NAME}${words(3)} (?:my${words(1)} (?:recommendation|pick|choice|vote)|(?:one|what) I(?:'d| would)? ${ADVISE})`,
);

/** A vendor is put above the rest. */
const PRAISE = patterns(
  `${NAME}${gap(220)} (?:the|your)${words(1)} ${TOP}\\b`,
  `${NAME}${gap(60)} (?:stands? out|wins|comes out (?:ahead|on top)|edges (?:out|ahead)|(?:fits|suits)${words(3)} best)\\b`,
  `${NAME}${gap(60)} (?:aligns? best|best (?:aligns|fits|suits|matches|meets|addresses|suited (?:to|for) your?)|has the edge)\\b`,
  `(?:the|your) ${TOP}\\b${gap(130)} (?:is|be)${words(1)} ${NAME}`,
  `(?:makes?|making|points? to) ${NAME} (?:the|your)${words(1)} ${TOP}\\b`,
);

const DENIAL = /\b(?:not|never|cannot|against|avoid\w*|skip\w*|drop\w*|rul\w+ out|except|worst|weakest)\b|n't\b/i;
const RESERVE = /\b(?:runner-up|(?:second|next)[ -](?:best|choice|place)|fallback)\b/i;
const CONDITION = /\b(?:(?<!even )if(?! I (?:had|were))|unless|otherwise|alternatively)\b/i;
const CONCLUSION =
  /^(?:given|for|however|but|still|so|that said|ultimately|overall|on balance|after|since|because|while)\b/i;
const BARE_NAME = new RegExp(`^${NAME}(?:[.!]|$)`, "i");
/** "It" is the one vendor of the sentence before. */
const ADVISES_IT = /^(I(?:'d| would)? (?:recommend|choose|pick)) it\b/;
const PAIR = new RegExp(`${NAME} (?:or|and) ${NAME}|${NAME}, or ${NAME}|${NAME}, ${NAME},`, "i");

interface Endorsement {
  /** Null where two vendors share it. */
  vendor: Vendor | null;
  conditional: boolean;
  sentence: number;
  /** Its sentence opens as a summing-up does. */
  concludes: boolean;
}

function sentencesOf(text: string): string[] {
  return text
    .replace(/[*_`#]/g, "")
    .replace(/’/g, "'")
    .split(/(?<=[.!?;])\s|\n/)
    .map((sentence) => sentence.trim())
    .filter(Boolean)
    .map((sentence, index, all) => {
      const [named, ...others] = new Set(vendorsIn(all[index - 1] ?? ""));
      return named && others.length === 0 ? sentence.replace(ADVISES_IT, `$1 ${named}`) : sentence;
    });
}

function endorsements(sentences: string[], forms: RegExp[]): Endorsement[] {
  return sentences.flatMap((text, sentence) =>
    forms.flatMap((form) =>
      [...text.matchAll(form)].flatMap(({ 0: match, index }): Endorsement[] => {
        if (DENIAL.test(match.slice(-60)) || RESERVE.test(match)) return [];
        const [vendor = null] = vendorsIn(match);
        const at = index + match.search(new RegExp(NAME, "i"));
        const shared = PAIR.test(text.slice(Math.max(0, at - 22), at + 26));
        const conditional = CONDITION.test(text.slice(Math.max(0, index - 200), index + match.length + 25));
        return [{ vendor: shared ? null : vendor, conditional, sentence, concludes: CONCLUSION.test(text) }];
      }),
    ),
  );
}

/** A plain statement outranks an "if", and a summing-up what came before. Equals that disagree leave no pick. */
function agreed(found: Endorsement[]): Vendor | null {
  const plain = found.filter(({ conditional }) => !conditional);
  const from = plain.findLast(({ concludes }) => concludes)?.sentence ?? 0;
  const standing = plain.length > 0 ? plain.filter(({ sentence }) => sentence >= from) : found;
  const [vendor = null, ...rivals] = new Set(standing.map((one) => one.vendor));
  return rivals.length === 0 ? vendor : null;
}

/** The one vendor that an English answer recommends. An unclear or cut-off answer has none. */
export function readPick(text: string, { truncated = false }: { truncated?: boolean } = {}): Vendor | null {
  if (truncated) return null;
  const sentences = sentencesOf(text);
  const advice = endorsements(sentences, ADVICE);
  if (advice.some(({ conditional }) => !conditional)) return agreed(advice);
  if (BARE_NAME.test(sentences.slice(0, 2).join(" "))) return vendorsIn(text)[0] ?? null;
  // A survey praises each vendor for something, so praise counts only near the end, or in the opening sentence.
  const last = sentences.findLastIndex((sentence) => vendorsIn(sentence).length > 0);
  const praise = endorsements(sentences, PRAISE);
  const closing = praise.filter(({ sentence }) => sentence >= Math.max(last - 1, advice.at(-1)?.sentence ?? 0));
  return agreed([...advice, ...(closing.length > 0 ? closing : praise.filter(({ sentence }) => sentence === 0))]);
}
