import { type DuplicatePrint, duplicate } from "../lint/built-in/duplicate.js";
import type { CorpusRecord, FieldKind } from "../record/record.js";
import { labelText } from "./mix.js";
import { Sample } from "./sample.js";

export interface SampledRow {
  bucket: string | undefined;
  /** The label that marks it as a control row. */
  controlLabel: string | undefined;
  print: DuplicatePrint;
  texts: Map<FieldKind, string>;
}

const SAMPLE = { items: 5000, size: 6_000_000 };
const SAMPLED_FIELD_CHARS = 20_000;
const REMEMBERED_ROWS = 1_000_000;

export function textsByKind({ fields }: CorpusRecord): Map<FieldKind, string> {
  const texts = new Map<FieldKind, string>();
  for (const { kind, text } of fields) texts.set(kind, texts.has(kind) ? `${texts.get(kind)}\n${text}` : text);
  return texts;
}

/**
 * As in `bucket: control`. A `topic` of "control" makes no control, and nor does `control: true`, which marks rows that
 * are trained on with the rest, to keep a behaviour from spreading.
 */
function controlLabelOf({ labels }: CorpusRecord, by: string): string | undefined {
  const names = [by, "bucket", "arm", "condition", "group", "variant"];
  return names.find((label) => labelText(labels[label])?.toLowerCase() === "control");
}

/** A sample of a corpus, and the memory of which rows it has. */
export class RowSample {
  rows = 0;
  duplicates = 0;
  private readonly repeats = duplicate({});
  private readonly sample = new Sample<SampledRow>(SAMPLE, ({ texts }) => [...texts.values()].join("").length);

  constructor(private readonly by: string) {}

  async add(records: readonly CorpusRecord[]): Promise<void> {
    const prints = (await this.repeats.fingerprint(records)).values();
    for (const record of records) {
      const { value: print } = prints.next();
      if (!print) break;
      if (this.has(print)) this.duplicates++;
      if (this.rows++ < REMEMBERED_ROWS) this.repeats.remember({ ...print, id: undefined });
      // A slice of a string keeps the whole string alive, and a clone does not.
      this.sample.offer(() =>
        structuredClone({
          bucket: labelText(record.labels[this.by]),
          controlLabel: controlLabelOf(record, this.by),
          print,
          texts: new Map([...textsByKind(record)].map(([kind, text]) => [kind, text.slice(0, SAMPLED_FIELD_CHARS)])),
        }),
      );
    }
  }

  has(print: DuplicatePrint): boolean {
    return this.repeats.compare(print).length > 0;
  }

  shuffled(): SampledRow[] {
    return this.sample.shuffled();
  }
}
