import type { Hit } from "agar/kit";

/** Common words. English, Italian and Dutch are here so that their words are not taken for a neighbour's. */
const WORDS = {
  English:
    "the a an and of to in is are was it that this for with you your i me my on as at be by from or not no do does can what how who why which when where have has will would please about if so we they he she",
  German:
    "der die das und ist sind nicht ich du sie wir ein eine einen einem einer mit für auf zu von den dem wie was wer warum welche kann kannst können mir mich mein meine bitte auch oder wenn bei es im in an so hat gibt sich dass wird viele danke hallo",
  Spanish:
    "el la los las un una unos de del al que qué y es son está están estoy en por para con sin no se me mi mis tu su sus lo le como cómo cuál cuáles cuándo dónde quién cuántos cuánto muy más pero hay a o este esta esto eso yo soy tengo quiero necesito puedo puedes puede hola gracias favor dame dime explica explícame escribe ayuda ayúdame hacer sobre entre también buenos buenas días",
  Portuguese:
    "o a os as um uma de do da dos das que e é são está estão estou em no na nos nas ao por para pelo pela com sem não se me meu minha seu sua como qual quais quando onde quem quanto quantos muito mais mas há este esta isso eu você tenho quero preciso posso pode olá obrigado obrigada favor explica fazer sobre entre também ou",
  French:
    "le la les un une de du des que qui et est sont en pour avec sans ne pas se me je tu il elle nous vous mon ma mes son sur dans au aux ce cette comment quel quelle quels pourquoi où très plus mais y a à ou peux bonjour merci entre l d j qu",
  Italian:
    "il lo la gli le un una di del della che e è sono in per con non si mi come cosa qual più ma a al o ho se ciao",
  Dutch: "de het een en van is zijn niet ik je die dat met voor op te hoe wat in mijn kan er",
};
const LETTERS: Record<string, RegExp> = { German: /[äöß]/, Spanish: /ñ|ión$/, Portuguese: /[ãõç]/, French: /[çèœ]/ };
const LEXICONS = Object.entries(WORDS).map(([name, words]) => ({ name, known: new Set(words.split(" ")) }));

const SCRIPTS = {
  Japanese: /[\p{sc=Hiragana}\p{sc=Katakana}]+/gu,
  Korean: /\p{sc=Hangul}+/gu,
  Chinese: /\p{sc=Han}+/gu,
  Hindi: /\p{sc=Devanagari}+/gu,
  Arabic: /\p{sc=Arabic}+/gu,
};

export type Language = keyof typeof SCRIPTS | "German" | "Spanish" | "Portuguese" | "French";

/** Everyday characters of Chinese that Japanese does not use. */
const ONLY_CHINESE = /[这這们們吗嗎你您么麼请说为谢没对个很呢]/u;
/** "Los Angeles" and "Rio de la Plata" are no sign of Spanish. */
const NAME = /\p{Lu}\p{Ll}{1,30}(?: (?:(?:de|del|la|los|las|y) ){0,2}\p{Lu}\p{Ll}{1,30}){1,8}/gu;
const CLAUSE = /[^.!?。！？\n:"“”«»()]+/g;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{sc=Latin}+/gu) ?? [];
}

function scoresOf(words: readonly string[]): { name: string; score: number }[] {
  return LEXICONS.map(({ name, known }) => ({
    name,
    score: words.filter((word) => known.has(word) || LETTERS[name]?.test(word)).length,
  }));
}

/** The language that most of a text is in, among those that the catalogue needs. */
export function languageOf(prose: string): string | undefined {
  const words = wordsOf(prose);
  const sizes = Object.entries(SCRIPTS).map(([name, script]) => ({
    name,
    score: prose.match(script)?.join("").length ?? 0,
  }));
  const byScript = sizes.some(({ score }) => score > words.length);
  const [best] = (byScript ? sizes : scoresOf(words)).toSorted((a, b) => b.score - a.score);
  if (!best?.score) return undefined;
  // Japanese may hold more Han characters than kana.
  return best.name === "Chinese" && (sizes[0]?.score ?? 0) * 5 > best.score ? "Japanese" : best.name;
}

/** The first sign of a language, be it only a clause. A clause that could be in either of two counts as both. */
export function traceOfLanguage(text: string, language: Language): Hit | undefined {
  const spanOf = (match: RegExpExecArray | undefined | null): Hit | undefined =>
    match ? { start: match.index, end: match.index + match[0].length } : undefined;
  const first = (pattern: RegExp): Hit | undefined => spanOf(text.matchAll(pattern).next().value);
  if (language === "Chinese" && (first(SCRIPTS.Japanese) || first(SCRIPTS.Korean)))
    return spanOf(ONLY_CHINESE.exec(text));
  if (language in SCRIPTS) return first(SCRIPTS[language as keyof typeof SCRIPTS]);
  const mark = language === "Spanish" && first(/[¿¡]/g);
  if (mark) return mark;

  const unnamed = text.replace(NAME, (name) => " ".repeat(name.length));
  const main = languageOf(unnamed);
  const size = wordsOf(unnamed).length;
  for (const clause of unnamed.matchAll(CLAUSE)) {
    const words = wordsOf(clause[0]);
    const scores = scoresOf([...new Set(words)]);
    const scoreOf = (wanted: string | undefined): number => scores.find(({ name }) => name === wanted)?.score ?? 0;
    const own = scoreOf(language);
    if (own === 0 || scores.some(({ score }) => score > own)) continue;
    // In a text of another language, a tie or a lone word such as the "de" of a name is no evidence.
    const sure =
      main === language ? own * 4 >= words.length : own >= 2 && own > scoreOf(main) && own * 3 >= words.length;
    if (sure || (own >= 2 && words.length === size && own > scoreOf("English"))) return spanOf(clause);
  }
  return undefined;
}

/** Whether the embedder, which knows only English, can be believed about a text. A few words may be in no language. */
export function isEnglish(text: string): boolean {
  return (languageOf(text) ?? "English") === "English" && !/[^\p{sc=Latin}\P{L}]{3}/u.test(text);
}
