import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { Table } from "agar";
import { AgarError, count, messageOf, Stop, stringifyJson } from "agar/display";
import { CommanderError } from "commander";
import colours from "picocolors";

export const EXIT = { done: 0, violations: 1, badInput: 2, stopped: 3, interrupted: 130 } as const;

/** Shows control and direction codes as escapes, so that a row's text cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function printJson(value: unknown): void {
  process.stdout.write(`${stringifyJson(value, 2)}\n`);
}

/** Prints a command's result: as JSON under `--json`, and otherwise as `describe` words it. */
export function printResult<T>(result: T, json: boolean | undefined, describe: (result: T) => string): void {
  if (json) printJson(result);
  else process.stdout.write(`${describe(result)}\n`);
}

/** Lines up columns: numbers to the right, text to the left. The first row is the header. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? count(cell) : printable(cell))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const numeric = widths.map((_, column) =>
    cells.slice(1).every((row) => /^([-+−$]?\d\S*|-?)$/.test(row[column] ?? "")),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) =>
          numeric[column] ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
        )
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** Cuts each text to `width` characters. */
export function shortened(rows: Table["rows"], width: number): Table["rows"] {
  return rows.map((row) =>
    row.map((cell) =>
      typeof cell === "string" && cell.length > width ? `${cell.slice(0, width).toWellFormed()}…` : cell,
    ),
  );
}

export function titledTable({ title, note, header, rows }: Table): string {
  const lines = [colours.bold(printable(title)), note && colours.dim(printable(note)), table([header, ...rows])];
  return lines.filter(Boolean).join("\n");
}

const ASK_FOR_ACCESS = "Choose another path, or change the permissions.";
const FILE_IN_THE_WAY = "A file stands where a folder is needed. Choose another path.";
const SYSTEM_FIXES: Record<string, string> = {
  EACCES: ASK_FOR_ACCESS,
  EPERM: ASK_FOR_ACCESS,
  EROFS: "Choose a path on another disk.",
  ENOSPC: "Free some space, or choose a path on another disk.",
  ENOTDIR: FILE_IN_THE_WAY,
  EEXIST: FILE_IN_THE_WAY,
  EISDIR: "Name a file, not a folder.",
};

function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** Commander's errors and the system's, in the shape of our own. */
function explained(error: unknown): unknown {
  if (error instanceof CommanderError)
    return new AgarError("bad-usage", { problem: error.message.replace(/^error: /, "") });
  if (!isSystemError(error)) return error;
  const { code = "", errno = 0, path, syscall, message } = error;
  return new AgarError("system-error", {
    // A scratch folder's own name would mean nothing to the user.
    at: syscall === "mkdtemp" && path ? dirname(path) : path,
    problem: `Cannot use this: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`,
    fix: SYSTEM_FIXES[code] ?? (path && "Check the path."),
  });
}

/** Returns the exit code. */
export function printError(thrown: unknown, json: boolean): number {
  const error = explained(thrown);
  const code = error instanceof AgarError ? error.code : error instanceof Stop ? error.reason : "unexpected";
  const message = messageOf(error);
  const stack = code === "unexpected" && error instanceof Error && error.stack;
  process.stderr.write(`${colours.red("error")} ${printable(stack || message)}\n`);
  if (json) printJson({ error: { code, message, problems: error instanceof AgarError ? error.problems : [] } });
  if (error instanceof Stop) return error.reason === "interrupted" ? EXIT.interrupted : EXIT.stopped;
  return EXIT.badInput;
}
