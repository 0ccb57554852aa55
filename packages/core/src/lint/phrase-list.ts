import { CsvError, parse } from "csv-parse/sync";
import { AgarError } from "../base/errors.js";

const QUOTED = /"(?:[^"]|"")+"(?!")|[“„][^“”]+[”“]|«[^»]+»|'(?:[^']|'\b)+'\B|‘(?:[^’]|’\b)+’\B|`[^`]+`/.source;
const COMMENT = /(?:#+|\/\/)(?:\s.*)?$/.source;
const QUOTED_LIST = new RegExp(String.raw`^\[?\s*((?:(?:${QUOTED})[\s,;]*)+)(?:\][\s,;]*)?(?:#.*|//.*)?$`);
const BULLET = /^(?:>\s+)?(?:[-*+–—]\s+(?:\[[ x]\]\s+)?|[•◦▪‣·●○]\s*|\(?\d{1,5}[.)](?:\s+|(?=\p{L})))/u;
const HEADER =
  /^(?:(?:list of )?(?:ban(?:ned)?|forbidden|blocked)[ _-]?)?(?:phrase|word|term|keyword|expression)s?(?:[ _-]?list| to (?:ban|avoid))?:?$|^(?:bans|ban[ _-]?list):?$/i;
const COLUMN = /^(?:text|ban|banned)$/i;
const GAP = /^(?:[\s,;|"]*|sep=.|```\w*)$/;
const HEADER_WITHIN_LINES = 20;

/** "Sure, here is" and "as an AI, I" cannot well be two phrases. */
const OPENER = "sure|well|yes|no|oh|ah|okay|sorry|certainly|absolutely|however|unfortunately|honestly";
const SENTENCE = new RegExp(
  String.raw`^(?:${OPENER}|[^,\s]+ [^,]+), (?:I|we|you|it|there|here|let|but|and|so|actually)\b[^,]*$|^(?:${OPENER}),$`,
  "i",
);

/** Read as one phrase, each of these would match nothing, and every row would pass. */
const LISTS: [RegExp, string][] = [
  [/(?<!\d),|,(?!\d{3})|[;，、；]|\S\t+\S|\||\w \/ \w/, "may hold several phrases"],
  [/^["“„«‘]/, "has a quote that does not enclose the whole phrase"],
];
const NOTES: [RegExp, string][] = [
  [/[^\P{Cc}\t]/u, "has a control code, as UTF-16 and coloured text do"],
  [/^(?:rules:$|\{\s*"|[[\]]$)/, "looks like YAML or JSON, which needs a file named .yaml"],
  [/\s(?:#\D|\/\/\S|[-–—=]+>? |→)|\w: +\S|\S \(.*\)$/, "may hold a note beside its phrase"],
  [/\.{3}|…/, "has dots, which would have to stand in the text too"],
  [/^-\p{L}/u, "may start with a list marker"],
  [/\\[bsw]|^\/.+\/[a-z]*$|^[^*]+\*$/, "looks like a pattern, which belongs under ban_patterns in a .yaml file"],
];

function refuse(at: string, problem: string, fix: string): never {
  throw new AgarError("invalid-bans", { at, problem, fix });
}

function phrasesIn(text: string, at: string, doubts: [RegExp, string][]): string[] {
  const list = QUOTED_LIST.exec(text)?.[1];
  if (list !== undefined) {
    return [...list.matchAll(new RegExp(QUOTED, "g"))].map(([one]) => one.slice(1, -1).replaceAll('""', '"').trim());
  }
  const phrase = text.replace(new RegExp(String.raw`(?:^|\s)${COMMENT}`), "").trim();
  const bare = SENTENCE.test(phrase) ? phrase.replace(",", "") : phrase;
  const [, doubt] = (/[\p{L}\p{N}]|^[[\]]$/u.test(bare) && doubts.find(([sign]) => sign.test(bare))) || [];
  if (doubt) {
    const fix = 'Write one phrase a line, and a note after " # ". A phrase in double quotes is taken as it stands.';
    refuse(at, `${JSON.stringify(phrase.slice(0, 80))} ${doubt}.`, fix);
  }
  return phrase ? [phrase] : [];
}

/** The phrases in a YAML value that YAML did not see as quoted. */
export function phrasesInValue(value: string, at: string): string[] {
  return value.split("\n").flatMap((line) => phrasesIn(line.trim().replace(BULLET, ""), at, LISTS));
}

function readColumn(path: string, lines: string[], header: number, delimiter: string, columns: number[]): string[] {
  const options = { delimiter, trim: delimiter !== "\t", relax_column_count: true, relax_quotes: true, info: true };
  let rows: { record: string[]; info: { lines: number } }[];
  try {
    rows = parse(lines.slice(header).join("\n"), options) as unknown as typeof rows;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    refuse(`${path}:${header + Number(error.lines)}`, "A quote is never closed.", 'Close it, and write " as "".');
  }
  const names = rows[0]?.record ?? [];
  return rows.flatMap(({ record, info }) => {
    const at = `${path}:${header + info.lines}`;
    if (record.slice(names.length).some((cell) => cell.trim())) {
      refuse(at, "This row has more cells than the header.", "Put quotes around a phrase that holds the separator.");
    }
    const cells = columns.flatMap((column) => (record[column] === names[column] ? [] : (record[column] ?? [])));
    if (cells.some((cell) => cell.includes("\n"))) refuse(at, "A phrase runs over a line break.", "Give each its row.");
    return cells
      .filter((cell) => !/^\s*(?::?-{3,}:?|```)?\s*$/.test(cell))
      .flatMap((cell) => phrasesIn(cell.trim(), at, []));
  });
}

/** The phrases of a text file, a Markdown list, or a table whose header names their column. */
export function readPhraseList(path: string, text: string): string[] {
  const lines = text.split("\n");
  const first = lines.findIndex((line) => !new RegExp(String.raw`^\s*(?:${COMMENT}|$)`).test(line));
  // Only a table may have a title: in a list, what stands above a header could be phrases.
  const isTable = /\.[ct]sv$/i.test(path);
  const afterGaps = lines.slice(0, HEADER_WITHIN_LINES).flatMap((line, index) => (GAP.test(line) ? index + 1 : []));
  const tops = isTable ? [first, ...afterGaps] : [first];
  const cellsOf = (index: number, delimiter: string): string[] =>
    (lines[index] ?? "").split(delimiter).map((cell) => cell.replace(/["“”]/g, "").trim());
  for (const index of tops) {
    for (const delimiter of ",;\t|") {
      const cells = cellsOf(index, delimiter);
      const columns = cells.flatMap((cell, column) => (HEADER.test(cell) || COLUMN.test(cell) ? column : []));
      const isList = !isTable && !lines.slice(index + 1).some((line) => line.includes(delimiter));
      if (cells.length > 1 && columns.length > 0 && !isList) return readColumn(path, lines, index, delimiter, columns);
    }
  }
  const header = tops.find((index) => HEADER.test(cellsOf(index, "\n")[0] ?? "")) ?? -1;
  const isMarkdown = lines.some((line) => BULLET.test(line.trim())) || /^\s*```\w*\n.*\n```\s*$/s.test(text);
  return lines.flatMap((line, index) => {
    const item = line.trim().replace(BULLET, "");
    if (index <= header || item === '""' || (isMarkdown && /^(?:-{3,}|={3,}|```\w*)$/.test(line.trim()))) return [];
    const plain = item === line.trim() ? item : item.replace(/^\*\*(.+)\*\*$/, "$1");
    return phrasesIn(plain, `${path}:${index + 1}`, [...NOTES, ...LISTS]);
  });
}
