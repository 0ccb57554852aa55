import type { ReaderRow } from "@agar/report-page";
import { AgarError } from "../base/errors.js";
import { count } from "../base/format.js";
import { warn } from "../base/job.js";
import { readWholeRows } from "../read/read-corpus.js";

type Verdict = NonNullable<ReaderRow["verdict"]>;

/** A judge that never gave one of these answers could still have. */
const PAIRS = [
  ["yes", "no"],
  ["pass", "fail"],
];

function answerOf(verdict: unknown): Verdict["value"] {
  if (typeof verdict === "boolean") return verdict ? "yes" : "no";
  return verdict === null || verdict === "" ? null : String(verdict);
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

/** What `agar annotate` wrote about a corpus's rows. */
export class Verdicts {
  question: string | undefined;
  private readonly byName = new Map<string, Verdict & { hash: string | undefined }>();
  private readonly used = new Set<string>();

  private constructor(readonly file: string) {}

  static async read(file: string): Promise<Verdicts> {
    const verdicts = new Verdicts(file);
    for await (const batch of readWholeRows(file)) {
      for (const entry of batch) {
        const { id, verdict, reason, hash, question } = entry.row;
        if (id === undefined || verdict === undefined) {
          const [problem, fix] = ["This line lacks an `id` or a `verdict`.", "Name the file that agar annotate wrote."];
          throw new AgarError("invalid-verdicts", { at: `${entry.file}:${entry.line}`, problem, fix });
        }
        verdicts.question ??= textOf(question);
        verdicts.byName.set(String(id), { value: answerOf(verdict), reason: textOf(reason), hash: textOf(hash) });
      }
    }
    return verdicts;
  }

  /** The answers that the question takes, as far as the verdicts show. */
  get choices(): string[] {
    const given = [...new Set(Array.from(this.byName.values(), ({ value }) => value))].filter((one) => one !== null);
    const pair = PAIRS.find((answers) => given.every((one) => answers.includes(one)));
    return pair ?? given.sort(new Intl.Collator("en", { numeric: true }).compare);
  }

  /** A verdict on another text under the same id is left out. */
  of(name: string, rowHash: string): Verdict | undefined {
    const { hash = rowHash, value, reason } = this.byName.get(name) ?? {};
    if (value === undefined || hash !== rowHash) return undefined;
    this.used.add(name);
    return { value, reason };
  }

  /** Call it once every row has been asked for. */
  assertUsed(): void {
    const unused = this.byName.size - this.used.size;
    if (this.used.size === 0) {
      const [problem, fix] = ["None of its verdicts is about a row of this corpus.", "Run agar annotate on this one."];
      throw new AgarError("invalid-verdicts", { at: this.file, problem, fix });
    }
    if (unused > 0) warn(`${this.file}: Left out, since their rows are gone or have changed: ${count(unused)}.`);
  }
}
