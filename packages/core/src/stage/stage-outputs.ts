import { statSync } from "node:fs";
import { entryOf } from "../base/tally.js";
import type { ReplyEvent } from "../call/events.js";
import type { Flavor } from "../flavor/flavor.js";
import { outputOf, readBack, showsWhole } from "../flavor/read-back.js";
import { givenBy, routeOf, type Stage } from "../flavor/route.js";
import type { StageRecord } from "../lint/once-per-item.js";
import type { PlanValues } from "../plan/plan.js";
import { asText } from "../prompt/template.js";
import type { CorpusRecord, Labels, Row } from "../record/record.js";
import { Turns } from "../record/turns.js";
import type { DrawEvent, EngineEvent, TraceEvent, ValueEvent } from "../store/events.js";
import { type JournalFile, replayJournal } from "../store/journal-file.js";
import { withReasoningApart } from "./reasoning-apart.js";

type Output = ReplyEvent | DrawEvent | ValueEvent | TraceEvent;

interface Index {
  file?: JournalFile;
  /** By candidate and stage: where its last output stands. */
  offsets: Map<string, Record<string, number>>;
}

/** What a stage's own rules read: every text of its output. */
export function stageRecord({ name, linted }: Stage, given: Row, labels: Labels, id?: string): StageRecord {
  const texts = new Turns();
  texts.note("text", linted ? linted(given[name]) : given[name], name);
  return { id, fields: texts.fields, labels, item: given[`${name}_id`]?.toString() };
}

function givenByReply(stage: Stage, reply: ReplyEvent["reply"], messages: ReplyEvent["prompt"]): Row {
  const { text, reasoning = "" } = withReasoningApart(reply, { messages }, stage.format?.tags);
  const parsed = stage.format?.parse(text);
  // An edit may have changed the form that the stage asks for.
  return givenBy(stage, { value: parsed && "value" in parsed ? parsed.value : text, extras: { reasoning } });
}

function givenIn(event: Output, stage: Stage): Row {
  if (event.type === "draw") return event.item.values;
  if (event.stage !== stage.name) return {};
  if (event.type === "value") return { [stage.name]: event.value };
  if (event.type === "reply") return givenByReply(stage, event.reply, event.prompt);
  const { prompt, output, reasoning } = event.line;
  const reply = { text: asText(output), reasoning };
  return prompt ? givenByReply(stage, reply, prompt as ReplyEvent["prompt"]) : { [stage.name]: output };
}

/** Finds what each stage wrote for a finished row: in the row, which the user may have edited, and in the journal. */
export class StageOutputs {
  /** By the journal's inode. */
  private readonly indexes = new Map<number | undefined, Promise<Index>>();
  private readonly found = new WeakMap<CorpusRecord, Map<string, unknown>>();

  constructor(
    private readonly flavor: Flavor,
    private readonly journal: string | undefined,
    /** The stages whose outputs are wanted. */
    private readonly wanted = new Set(
      flavor.config.stages.flatMap(({ name, rules }) => (rules.length > 0 ? name : [])),
    ),
  ) {}

  /** The variables that a candidate's stages gave, as far as the journal has them. */
  async givenTo(id: string, values: PlanValues): Promise<Row> {
    const { file, offsets } = await this.currentIndex();
    const places = offsets.get(id) ?? {};
    const given = routeOf(this.flavor.stages, values).map((stage) => {
      const at = places[stage.name];
      return file && at ? givenIn(file.read<Output>(at), stage) : {};
    });
    file?.close();
    return Object.assign({}, ...given);
  }

  /** `whole` is false where some or all of the output is lost. */
  async read(stage: Stage, rows: readonly CorpusRecord[]): Promise<{ record: StageRecord; whole: boolean }[]> {
    const { flavor } = this;
    const { file, offsets } = await this.currentIndex();
    try {
      return rows.map((row) => {
        const places = offsets.get(row.id ?? "") ?? {};
        const own = places[stage.name];
        const events = file ? (own ? [own] : Object.values(places)).map((at) => file.read<Output>(at)) : [];
        const known: Row = Object.assign({}, ...events.map((event) => givenIn(event, stage)));
        const found = entryOf(this.found, row, () => readBack(flavor.config.record, row));
        const output = outputOf(stage, found, known[stage.name]);
        const labels = Object.fromEntries(Object.entries(row.labels).filter(([name]) => flavor.mix.declared.has(name)));
        const isParent = !routeOf(flavor.stages, { ...labels, bucket: String(labels.bucket) }).includes(stage);
        const item = isParent ? (known[`${stage.name}_id`] ?? asText(output)) : undefined;
        const record = stageRecord(stage, { [stage.name]: output, [`${stage.name}_id`]: item }, labels, row.id);
        return { record, whole: stage.name in known || showsWhole(stage, found) };
      });
    } finally {
      file?.close();
    }
  }

  /** A check that must buy a verdict mends a damaged journal, which puts another file in its place. */
  private async currentIndex(): Promise<Index> {
    for (;;) {
      const inode = this.inode();
      const index = await entryOf(this.indexes, inode, () => this.index());
      if (inode === this.inode()) return index;
    }
  }

  private inode(): number | undefined {
    return this.journal ? statSync(this.journal, { throwIfNoEntry: false })?.ino : undefined;
  }

  private async index(): Promise<Index> {
    const offsets = new Map<string, Record<string, number>>();
    if (!this.journal) return { offsets };
    const rules = this.flavor.config.stages.flatMap((stage) => stage.rules);
    const judges = new Set(rules.flatMap(({ id, judge }) => (judge ? id : [])));
    const file = await replayJournal<EngineEvent | ReplyEvent>(this.journal, (event, offset) => {
      // A judge is measured on what it rejected too.
      if (event.type === "reject" && !event.findings.some(({ rule }) => judges.has(rule))) offsets.delete(event.id);
      // A draw holds the item's ancestors too. A trace is what a snapshot still had of a damaged journal.
      const isOutput = event.type === "reply" || event.type === "value" || event.type === "trace";
      if (event.type === "draw" || (isOutput && this.wanted.has(event.stage))) {
        const id = event.type === "reply" ? event.owner : event.type === "trace" ? event.line.id : event.id;
        entryOf(offsets, id, (): Record<string, number> => ({}))[event.stage] = offset;
      }
    });
    return { file, offsets };
  }
}
