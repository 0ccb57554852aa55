import { randomUUID } from "node:crypto";

/** Carries an integer's digits through the built-in parser and writer as a string, which no input can imitate. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
const TOKEN = /\\.|"|NaN|-?Infinity|-?\d[\d.eE+-]*/g;
const INTEGER = /^(-?\d+)(?:\.0+)?$/;
/** Python's own limit. */
const MAX_DIGITS = 4300;
/** Every row is searched for this, so it is spelt out, which lets V8 skip ahead. */
const LONG_DIGITS = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d/;

/** An integer as a number, or as a bigint if a number would round it. */
export function exactInteger(digits: string | bigint): number | bigint {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
}

/** Replaces each number of a JSON text, Python's NaN and Infinity included, and nothing inside a string. */
export function replaceNumbers(json: string, replace: (token: string) => string): string {
  let inString = false;
  return json.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' ? token : replace(token);
  });
}

function markedIfLong(token: string): string {
  if (token.length > MAX_DIGITS) throw new SyntaxError(`A number has more than ${MAX_DIGITS} digits.`);
  return token.length < 16 ? token : token.replace(INTEGER, `"${MARK}$1"`);
}

/** As `JSON.parse`, but an integer past 2^53 becomes a bigint, and so keeps its digits. */
export function parseJson(text: string): unknown {
  const value = JSON.parse(text);
  if (!LONG_DIGITS.test(text)) return value;
  const marked = replaceNumbers(text, markedIfLong);
  if (marked.length === text.length) return value;
  return JSON.parse(marked, (_, item) =>
    typeof item === "string" && item.startsWith(MARK) ? exactInteger(item.slice(MARK.length)) : item,
  );
}

/** As `JSON.stringify`, but a bigint is written as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    // A replacer is several times slower, so only a value that needs one pays for it.
    const marked = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? `${MARK}${item}` : item), indent);
    return marked.replace(MARKED, "$1");
  }
}

/** Undefined unless the line is a JSON object. */
export function objectIn<T>(line: string): T | undefined {
  try {
    const value = JSON.parse(line);
    return value && typeof value === "object" && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
