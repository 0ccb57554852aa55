/** Drops the endings of English plurals and tenses, and the commonest differences of British spelling. */
export function stemOf(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=[aeiouy].*[^e]|...e)(?:ing|ed)$/, "")
    .replace(/(?<=...)our/, "or")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=...[iy])z(?=$|ation)/, "s")
    .replace(/(?<=..)([^aeiou\d])\1$/, "$1");
}
