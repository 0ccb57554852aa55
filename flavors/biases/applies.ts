import { type Finder, type Hit, patternFinder } from "agar/kit";
import type { Bias } from "./catalogue.js";
import { traceOfCode } from "./code.js";
import { traceOfLanguage } from "./language.js";
import { NAMES } from "./names.js";

/** An English request can still call for a reply in another language. */
function requestsFor(language: string): string[] {
  return [
    `(?:in|into|to|from|learn|learning|speak|speaking|study|studying|practi[sc]e|my|only|using) (?:(?:simplified|traditional|formal|simple|basic|the) )?${language}(?! (?:food|cuisine|cooking|history|culture|people|restaurants?|cinema|films?))`,
    `${language} (?:for|words?|phrases?|language|translation|version|grammar|verbs?|sentences?|characters?|lessons?|class|tutor|speakers?|vocabulary|idioms?|slang|greetings?|names?|text|e-?mail|letter)`,
  ];
}

/** Finds the words that suggest a bias's occasion. Some have other senses. */
export function cueFinder({ cues = [], language }: Bias): Finder {
  return patternFinder([...cues, ...(language ? requestsFor(language) : [])]);
}

/** The first name, code or passage in a language that is itself the bias's occasion. */
export function traceOf({ id, code, language }: Bias, text: string): Hit | undefined {
  return (
    NAMES[id as keyof typeof NAMES]?.possible(text)[0] ??
    (code && traceOfCode(text, code)) ??
    (language && traceOfLanguage(text, language))
  );
}

/** Finds the first sign that a bias might apply to a text. It errs towards yes. */
export function occasionFinder(bias: Bias): (text: string) => Hit | undefined {
  const findCues = cueFinder(bias);
  return (text) => findCues(text)[0] ?? traceOf(bias, text);
}
