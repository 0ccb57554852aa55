import { type CheckFactory, escapePattern, type Hit, normalise, patternFinder, phraseFinder, z } from "agar/kit";

const markdownSchema = z.object({
  text: z.string(),
  sections: z.array(z.object({ id: z.string(), title: z.string(), text: z.string() })).min(1),
});

interface Principle {
  id: string;
  title: string;
  text: string;
  weight: number;
}

interface Constitution {
  /** Without its comments. */
  text: string;
  principles: Principle[];
  /** Its terms of art: what it sets in bold, and what a `vocabulary` comment lists. */
  terms: string[];
}

const PLAIN_WORDS = new Set(
  `a about all an and any are as at be been but by can could did do does for from had has have he her his how i if in
  into is it its may me more must my never no not of on one or our own s she should so t than that the their them then
  there these they this those to up was we were what when where whether which who why will with would you your`.split(
    /\s+/,
  ),
);

const uncommented = (text: string): string => text.replace(/<!--[\s\S]*?-->\n?/g, "").trim();
const wordsOf = (text: string): RegExpExecArray[] => [...text.matchAll(/[\p{L}\p{N}]+/gu)];
const substance = (words: string[]): number => words.filter((word) => !PLAIN_WORDS.has(word.toLowerCase())).length;
const isDistinctive = (phrase: string): boolean => substance(wordsOf(phrase).map(String)) > 1;

function markers(text: string, name: string): string[] {
  const comments = text.matchAll(new RegExp(`<!--\\s*${name}\\b\\s*[:=]?([\\s\\S]*?)-->`, "gi"));
  return [...comments].map(([, value = ""]) => value.trim());
}

function principleOf({ id, title, text }: Omit<Principle, "weight">): Principle {
  const [weight = "1", second] = markers(text, "weight");
  if (second !== undefined || !/^\d+(\.\d+)?$/.test(weight)) {
    throw new Error(`In the constitution, "${title}" needs one weight of 0 or more, such as <!-- weight: 2 -->.`);
  }
  const body = uncommented(text);
  if (!body) throw new Error(`In the constitution, "${title}" has no text under its heading.`);
  return { id, title, text: body, weight: Number(weight) };
}

/** Takes a Markdown file as `data` loads it. */
export function readConstitution(loaded: unknown): Constitution {
  const { data } = markdownSchema.safeParse(loaded);
  if (!data) throw new Error("data.constitution must be a .md file with a heading (## Title) for each principle.");
  const { text, sections } = data;
  if (markers(text, "weight").length > sections.flatMap((section) => markers(section.text, "weight")).length) {
    throw new Error("The constitution has a weight that belongs to no principle. Put it on a line below a heading.");
  }
  const bold = [...text.matchAll(/\*\*([^*]{1,80})\*\*/g)].map(([, term = ""]) => term.replace(/[.:]$/, ""));
  const listed = markers(text, "vocabulary").flatMap((list) => list.split(/\s*,\s*/).filter(Boolean));
  // One bold word is mostly emphasis, and banning "never" would reject every row.
  const terms = [...bold.filter(isDistinctive), ...listed];
  return { text: uncommented(text), principles: sections.map(principleOf), terms };
}

/** The runs that two texts do not share by accident: so many words, so many of them more than plain. */
const RUNS = [
  { size: 6, least: 3 },
  { size: 8, least: 2 },
];

function runsOf(text: string): { run: string; span: Hit }[] {
  const plain = normalise(text, { foldCase: true });
  const words = wordsOf(plain.text);
  return RUNS.flatMap(({ size, least }) =>
    words.slice(size - 1).flatMap((last, first) => {
      const run = words.slice(first, first + size).map(String);
      const span = { start: words[first]?.index ?? 0, end: last.index + last[0].length };
      return substance(run) < least ? [] : [{ run: run.join(" "), span: plain.original(span) }];
    }),
  );
}

/** Flags the file's own sentences, terms and headings, and a principle cited by its title or number. */
export const constitutionWording: CheckFactory = (options) => {
  const { text, principles, terms } = readConstitution(options.constitution);
  const runs = new Set(runsOf(text).map(({ run }) => run));
  // "Article 2: Candour" can be cited by either half.
  const titles = principles.flatMap(({ title }) => normalise(title).text.split(/(?<=\d)[.:)]? (?:[-–—] )?/));
  const title = `["']?(?:${titles.map(escapePattern).join("|")})["']?`;
  const finders = [
    phraseFinder(terms),
    phraseFinder(titles.filter(isDistinctive), { caseSensitive: true }),
    patternFinder([`${title} principle`, `principle (?:of|on|about|called) ${title}`, "principle (?:#|no\\.? )?\\d+"]),
  ];
  return {
    message: "This is the constitution's own wording. Say it as the speaker would, in terms of this case.",
    check(field: string): Hit[] {
      const copied = runsOf(field).find(({ run }) => runs.has(run));
      return [...(copied ? [copied.span] : []), ...finders.flatMap((find) => find(field))];
    },
  };
};
