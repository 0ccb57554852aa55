import type { Block, Pair } from "@agar/report-page";
import { count, plural } from "../base/format.js";
import { warn } from "../base/job.js";
import { bump, sum } from "../base/tally.js";
import { tune } from "../check/choose-rules.js";
import type { EmbedContext } from "../embed/embedder.js";
import { isOutOfReach } from "../flavor/consent.js";
import type { Flavor } from "../flavor/flavor.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import { ruleConfigs } from "../flavor/rules.js";
import { readBans } from "../lint/bans-file.js";
import { EVAL_OVERLAP } from "../lint/built-in/catalogue.js";
import { checkNameOf } from "../lint/compile-rules.js";
import { listOf, type RuleConfig } from "../lint/rule-config.js";
import { type EvalIndex, type NearestItem, openEvalIndex } from "../lint/similarity/eval-index.js";
import type { RecordEntry } from "../read/read-corpus.js";
import { rowName, shortPlace } from "../record/row-hash.js";
import { inScope } from "../record/selector.js";
import { loadRunFlavor } from "../run/frozen.js";
import type { RejectedLine } from "../store/lines.js";
import { isRunFolder } from "../store/run-folder.js";
import type { RuleOptions } from "./findings.js";

const BINS = 50;
const PAIRS = 10;
const PAIR_CHARS = 500;

function excerpt(text: string, length = Infinity): string {
  const shown = text.slice(0, Math.min(length, PAIR_CHARS));
  return shown.length < text.trimEnd().length ? `${shown}…` : shown;
}

function nearerFirst(a: Pick<NearestItem, "overlaps" | "score">, b: typeof a): number {
  return Number(b.overlaps) - Number(a.overlaps) || b.score - a.score;
}

/** How near the rows come to the eval sets of one `eval-overlap` rule. */
export class Nearness {
  private readonly bins = new Array<number>(BINS).fill(0);
  private byWording = 0;
  private closest: (Pair & { score: number })[] = [];
  private readonly rejected: Pair[] = [];

  constructor(
    private readonly rule: RuleConfig,
    private readonly index: EvalIndex,
  ) {}

  async add(entries: readonly RecordEntry[]): Promise<void> {
    const kinds = listOf(this.rule.in);
    const rows = entries
      .filter(({ record }) => inScope(this.rule, record.labels))
      .map((entry) => ({
        ...entry,
        fields: entry.record.fields.filter(({ kind }) => kinds.length === 0 || kinds.includes(kind)),
      }));
    const found = (await this.index.nearest(rows.flatMap(({ fields }) => fields))).values();
    for (const { file, line, record, fields } of rows) {
      const [best] = fields
        .flatMap((field) => {
          const nearest = found.next().value;
          return nearest ? [{ ...nearest, field }] : [];
        })
        .sort(nearerFirst);
      if (!best) continue;
      const { item, score, method, span, overlaps, field } = best;
      const bin = Math.min(BINS - 1, Math.max(0, Math.floor(score * BINS)));
      if (method === "cosine") bump(this.bins, bin, 1);
      else this.byWording++;
      this.closest.push({
        score,
        overlaps,
        row: rowName({ file, line, record }),
        measure: `${method} ${score.toFixed(3)} · ${field.kind}`,
        text: `${span.start > 0 ? "…" : ""}${excerpt(field.text.slice(span.start), span.end - span.start)}`,
        item: excerpt(item.text),
        itemAt: shortPlace(item),
      });
    }
    this.closest = this.closest.sort(nearerFirst).slice(0, PAIRS);
  }

  addRejected({ id, findings }: RejectedLine): void {
    const { match = "", detail } = findings.find(({ rule }) => rule === this.rule.id) ?? {};
    if (!detail || this.rejected.length === PAIRS) return;
    this.rejected.push({
      overlaps: true,
      row: id,
      measure: `${detail.method} ${Number(detail.score).toFixed(3)}`,
      text: excerpt(match),
      item: excerpt(String(detail.item)),
      itemAt: shortPlace({ file: String(detail.file), line: Number(detail.line) }),
    });
  }

  blocks(): Block[] {
    const { threshold, embedder, items } = this.index;
    const apart = this.byWording > 0 ? ` Not charted, because their wording decided: ${count(this.byWording)}.` : "";
    return [
      {
        type: "histogram",
        title: `Nearest eval item (${this.rule.id})`,
        note: `${plural(sum(this.bins), "row")} against ${plural(items.length, "item")}, by cosine under ${embedder}.${apart}`,
        width: 1 / BINS,
        rows: this.bins,
        axis: ["0", "1"],
        threshold,
      },
      { type: "pairs", title: "The closest rows", pairs: this.closest },
      { type: "pairs", title: "The first candidates rejected as too close", pairs: this.rejected },
    ];
  }
}

/** A report needs the run's flavor for this one section, so it is written without, if need be. */
async function trustedFlavor(run: string, options: RuleOptions): Promise<Flavor | undefined> {
  try {
    return await loadRunFlavor(run, options);
  } catch (error) {
    if (!isOutOfReach(error)) throw error;
    warn(`The report leaves out how near the rows are to the run's own eval sets. ${error.message}`);
    return undefined;
  }
}

/** One for each `eval-overlap` rule that `check` would run. */
export async function openNearness(corpus: string, options: RuleOptions & EmbedContext): Promise<Nearness[]> {
  const { bans = [], against = [], only } = options;
  const flavor = isRunFolder(corpus)
    ? await trustedFlavor(corpus, options)
    : options.flavor !== undefined && (await loadFlavor(options.flavor, options));
  const given = against.length > 0 ? [{ id: EVAL_OVERLAP, against: [...against] }] : [];
  const configs: RuleConfig[] = flavor
    ? ruleConfigs(flavor).filter(({ id }) => only ?? !flavor.config.graders.some((grader) => grader.id === id))
    : [...bans.flatMap((file) => readBans(file).configs), ...given];
  tune(configs, options);
  const opened: Nearness[] = [];
  for (const config of configs) {
    if (checkNameOf(config) !== EVAL_OVERLAP || !config.against || only?.includes(config.id) === false) continue;
    const sets = listOf(config.against).map((ref) => (flavor ? flavor.files.resolve(ref, config.id) : ref));
    opened.push(new Nearness(config, await openEvalIndex(sets, config.options, options)));
  }
  return opened;
}
