import type { CheckResult, LocatedFinding, Problem } from "agar";
import { count, plural } from "agar/display";
import colours from "picocolors";
import { printable, table } from "./output.js";

function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}

/** The match in its context. Brackets mark it, since carets cannot be lined up under every script. */
function excerpt({ match = "", context }: LocatedFinding): string[] {
  if (!context) return [];
  const [before, after] = [oneLine(context.before).trimStart(), oneLine(context.after).trimEnd()];
  return [`${colours.dim(before)}${colours.red(colours.bold(`⟦${oneLine(match)}⟧`))}${colours.dim(after)}`];
}

export function describeFinding(finding: LocatedFinding): string {
  const { file, line, rule, message, field, span, id, detail = {} } = finding;
  const place = [id && `row ${id}`, field && `${field}${span ? ` ${span.start}-${span.end}` : ""}`].filter(Boolean);
  const head = [
    `${colours.bold(oneLine(`${file}:${line}`))}:`,
    `${colours.yellow(oneLine(rule))}:`,
    oneLine(message),
    ...(place.length > 0 ? [colours.dim(oneLine(`(${place.join(", ")})`))] : []),
  ];
  const evidence = Object.entries(detail).map(([key, value]) => oneLine(`${key}: ${String(value).slice(0, 200)}`));
  return [head.join(" "), ...excerpt(finding), ...evidence].join("\n    ");
}

export function describeErrors({ errors, broken }: { errors: readonly Problem[]; broken: number }): string {
  const lines = errors.map(({ at, problem, fix }, index) => {
    const advice = fix && fix !== errors[index - 1]?.fix ? `\n  Fix: ${oneLine(fix)}` : "";
    return `${colours.red("error")} ${oneLine(`${at}: ${problem}`)}${advice}\n`;
  });
  return (
    lines.join("") + (broken > errors.length ? `… and ${plural(broken - errors.length, "more broken row")}.\n` : "")
  );
}

function describeVerdicts({ verdicts = {} }: CheckResult): string[] {
  const lines = Object.entries(verdicts).flatMap(([rule, counts]) =>
    Object.entries(counts)
      .sort(([a], [b]) => Number(a) - Number(b) || a.localeCompare(b))
      .map(([value, rows]) => [oneLine(rule), oneLine(value), rows]),
  );
  return lines.length > 0 ? [table([["judge", "verdict", "rows"], ...lines])] : [];
}

export function describeCounts(result: CheckResult): string {
  return [...describeVerdicts(result), describeFailures(result)].join("\n\n");
}

function describeFailures({ ok, rows, passed, failed, broken, rules, buckets }: CheckResult): string {
  const ruleCount = plural(Object.keys(rules).length, "rule");
  if (ok) return `${colours.green("ok")} ${plural(rows, "row")} passed ${ruleCount}.`;
  const hit = Object.entries(rules)
    .filter(([, rule]) => rule.rows > 0)
    .sort(([, a], [, b]) => b.rows - a.rows);
  const byBucket = Object.entries(buckets).map(([name, bucket]) => [
    oneLine(name),
    bucket.rows,
    bucket.failed,
    Object.entries(bucket.rules)
      .map(([id, failures]) => `${id} ${count(failures)}`)
      .join(", "),
  ]);
  const tables = [
    [["rule", "rows", "findings"], ...hit.map(([id, rule]) => [id, rule.rows, rule.findings])],
    [["bucket", "rows", "failed", "by rule"], ...(failed > 0 ? byBucket : [])],
  ];
  const unread = broken > 0 ? `, ${count(broken)} could not be read` : "";
  return [
    ...tables.filter((lines) => lines.length > 1).map(table),
    `${plural(rows, "row")}, ${ruleCount}: ${count(passed)} passed, ${count(failed)} failed${unread}.`,
  ].join("\n\n");
}
