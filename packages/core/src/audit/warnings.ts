import { count, percent, plural } from "../base/format.js";
import { entryOf, sum } from "../base/tally.js";
import type { FieldKind } from "../record/record.js";
import { type Giveaway, isPrompt, type Sight } from "./giveaways.js";
import type { Measures } from "./measures.js";

export interface Warning {
  code:
    | "broken"
    | "mix"
    | "drops"
    | "refusals"
    | "duplicates"
    | "unmeasured"
    | "opener"
    | "closing"
    | "phrase"
    | "diversity"
    | "length"
    | "arc"
    | "variety"
    | "topic"
    | "giveaway";
  message: string;
}

const LIMITS = {
  mixGap: 0.02,
  dropRate: 0.3,
  refusalRate: 0.01,
  duplicates: 0.02,
  opener: 0.2,
  phrase: 0.2,
  distinctBigrams: 0.3,
  meanOverlap: 0.15,
  closing: 0.2,
  lengthSpread: 0.2,
  arc: 0.4,
  topic: 0.33,
} as const;

/** Fewer rows than these make a large share by chance. */
const MIN_REPEATS = 5;
const MIN_ROWS = 20;
const SHARE_ERRORS = 1.2;
const MIN_LENGTH_ROWS = 10;

/** Shorter texts are alike in length by nature. */
const MIN_MEDIAN_CHARS = 300;

/** A word in a fifth of one bucket, and nowhere else, scores 0.6. */
const TELLING_AUC: Record<Sight, number> = { form: 0.65, style: 0.65, words: 0.6 };

/** These are often a template, on purpose. */
const isTemplate = (kind: FieldKind): boolean => kind === "system" || kind === "tool";

/** Whether a share is over its limit by more than the luck of so many rows. */
function exceeds({ rows, share }: { rows: number; share: number }, limit: number): boolean {
  return rows >= MIN_REPEATS && share > limit + SHARE_ERRORS * Math.sqrt((limit * (1 - limit) * share) / rows);
}

function* mixWarnings({ mix, rows, run }: Measures): Generator<Warning> {
  if (run && run.accepted < run.planned) {
    const message =
      run.accepted + (run.passed_over ?? 0) < run.planned
        ? `The run has ${count(run.accepted)} of its ${count(run.planned)} planned rows, so the mix is not yet the planned one. Finish it with agar resume.`
        : `The run kept ${count(run.accepted)} of its ${count(run.planned)} input rows, so the mix may differ from the input's. Read the rejected ones.`;
    yield { code: "mix", message };
    return;
  }
  for (const { label, values } of mix) {
    const gap = ({ rows, planned = rows }: (typeof values)[number]): number => Math.abs(rows - planned);
    const worst = values.reduce((a, b) => (gap(b) > gap(a) ? b : a));
    if (gap(worst) <= (run ? 0 : Math.max(1, LIMITS.mixGap * rows))) continue;
    const fix = run
      ? "Check this label in the rows that were imported or edited."
      : "Check that the rows carry this label, or fill what is short with agar topup.";
    const message = `${label} "${worst.value}" has ${plural(worst.rows, "row")} where the plan has ${count(worst.planned ?? 0)}. ${fix}`;
    yield { code: "mix", message };
  }
}

function* runWarnings({ run }: Measures): Generator<Warning> {
  for (const { bucket, candidates, rejected, rule } of run?.drops ?? []) {
    if (rejected >= MIN_REPEATS && rejected > LIMITS.dropRate * candidates) {
      const message = `Bucket ${bucket} lost ${percent(rejected / candidates)} of its candidates, most of them to "${rule}", so that rule shapes the rows as much as the prompt does. Read the rejects, then mend the prompt or loosen the rule.`;
      yield { code: "drops", message };
    }
    const refusals = run?.refusals.filter((one) => one.bucket === bucket) ?? [];
    const refused = sum(refusals.map((one) => one.count));
    if (refused > Math.max(1, LIMITS.refusalRate * candidates)) {
      const hosts = refusals.map(({ host }) => host).join(" and ");
      const message = `${hosts} refused ${plural(refused, "call")} for bucket ${bucket} (${plural(candidates, "candidate")}), so its most sensitive cases may be missing. Read them, and try another host or model.`;
      yield { code: "refusals", message };
    }
  }
}

function* wordingWarnings({ wording }: Measures): Generator<Warning> {
  for (const { kind, rows, openers, closings, phrases, distinct_bigrams, mean_overlap } of wording) {
    if (isTemplate(kind)) continue;
    const [[opener], [closing], [phrase]] = [openers, closings, phrases];
    if (opener && exceeds(opener, LIMITS.opener)) {
      const message = `${percent(opener.share)} of ${kind} fields open with "${opener.text}", which a model may learn as a habit or a cue. Unless that is the behaviour, cap it with the rule { id: opener-cap, in: ${kind} }.`;
      yield { code: "opener", message };
    }
    if (closing && exceeds(closing, LIMITS.closing)) {
      const message = `${percent(closing.share)} of ${kind} fields close with "${closing.text}", which a model may learn as a habit. Unless that is the behaviour, ask for varied endings, or ban the phrase.`;
      yield { code: "closing", message };
    }
    if (phrase && exceeds(phrase, LIMITS.phrase)) {
      const message = `${percent(phrase.share)} of ${kind} fields contain "${phrase.text}". If that is not intended, take it out of the prompt, or ban it with agar check --bans.`;
      yield { code: "phrase", message };
    }
    if (rows >= MIN_ROWS && (distinct_bigrams < LIMITS.distinctBigrams || mean_overlap > LIMITS.meanOverlap)) {
      const message = `The ${kind} fields are much alike: ${percent(distinct_bigrams)} of word pairs are distinct, and two rows share ${percent(mean_overlap)} of their 4-word sequences. Add an axis or a fan-out, or a second writer.`;
      yield { code: "diversity", message };
    }
  }
}

function* shapeWarnings({ lengths, arcs }: Measures): Generator<Warning> {
  for (const { kind, rows, first } of lengths) {
    const { p10, p50, p90 } = first;
    if (isTemplate(kind) || rows < MIN_LENGTH_ROWS || p50 < MIN_MEDIAN_CHARS) continue;
    if (p90 - p10 >= LIMITS.lengthSpread * p50) continue;
    const message = `The ${kind} fields have one length: four in five have ${count(p10)} to ${count(p90)} characters. Make the length an axis.`;
    yield { code: "length", message };
  }
  for (const { kind, placed, chance } of arcs) {
    // Any request has an arc: its background, then what it asks.
    if (isTemplate(kind) || isPrompt(kind) || placed <= Math.max(LIMITS.arc, chance)) continue;
    const message = `The ${kind} fields share an arc: words alone tell which fifth of its text a passage is ${percent(placed)} of the time, where a guess gets 20%. A model may learn the script in place of the behaviour; make the order of moves an axis.`;
    yield { code: "arc", message };
  }
}

function* varietyWarnings({ variety, unmeasured }: Measures): Generator<Warning> {
  if (unmeasured !== undefined) {
    const message = `Distinct items and topics were not measured. ${unmeasured} Pass --no-embed to do without them.`;
    yield { code: "unmeasured", message };
  }
  for (const { kind, rows, distinct, topics } of variety) {
    const [topic] = topics;
    if (rows < MIN_ROWS) continue;
    if (distinct < Math.sqrt(rows)) {
      const message = `${count(rows)} ${kind} fields amount to ${distinct.toFixed(1)} distinct ones (Vendi score). Add an axis or a fan-out, and the rule paraphrase.`;
      yield { code: "variety", message };
    }
    // A reply is about what its prompt is about.
    if (kind !== "assistant" && topic && exceeds(topic, LIMITS.topic)) {
      const message = `${percent(topic.share)} of ${kind} fields are on one topic (${topic.words.join(", ")}). Unless the behaviour is meant to stay there, spread them with an axis or a fan-out.`;
      yield { code: "topic", message };
    }
  }
}

/** For each field and each thing that a classifier sees, the giveaways above the limit, worst first. */
function* tellingIn(giveaways: readonly Giveaway[]): Generator<{ worst: Giveaway; others: number; evidence: string }> {
  const groups = new Map<string, Giveaway[]>();
  for (const one of giveaways.toSorted((a, b) => b.auc - a.auc))
    if (one.auc > Math.max(TELLING_AUC[one.from], one.chance_auc))
      entryOf(groups, `${one.kind} ${one.from}`, () => []).push(one);
  for (const [worst, ...others] of groups.values()) {
    if (!worst) continue;
    const features = worst.features.map(({ name }) => name).join(", ") || "several slight features";
    yield { worst, others: others.length, evidence: `AUC ${worst.auc.toFixed(2)}: ${features}` };
  }
}

function* giveawayWarnings({ giveaways, by, control }: Measures): Generator<Warning> {
  // With one bucket beside the control, the comparison below says the same.
  const isSaidBelow = control?.source === by && new Set(giveaways.map(({ bucket }) => bucket)).size === 1;
  for (const { worst, others, evidence } of tellingIn(isSaidBelow ? [] : giveaways)) {
    const also = others > 0 ? `, and ${others} more besides` : "";
    const message =
      worst.from === "form"
        ? `The form of the ${worst.kind} field gives away ${by} "${worst.bucket}" (${evidence})${also}. A model may learn that form as the cue; unless it is meant, ask for the same form in every ${by}.`
        : `A few words of the ${worst.kind} field give away ${by} "${worst.bucket}" (${evidence})${also}. A model may learn them as the cue; unless they are the trigger, use them in every ${by}.`;
    yield { code: "giveaway", message };
  }
  // The behaviour itself is in the words of a reply.
  const shortcuts = control?.giveaways.filter(({ kind, from }) => from !== "words" || isPrompt(kind));
  for (const { worst, evidence } of tellingIn(shortcuts ?? [])) {
    const message = `The ${worst.from === "words" ? "wording" : worst.from} of the ${worst.kind} field tells the corpus from its control (${evidence}). Unless that is the behaviour, the two differ in more than it; write both with the same writer and prompts.`;
    yield { code: "giveaway", message };
  }
}

export function* warningsOf(measures: Measures): Generator<Warning> {
  const { broken, errors, duplicates, rows } = measures;
  if (broken > 0) {
    const message = `Rows that could not be read, and are left out: ${count(broken)}, from ${errors[0]?.at}. Mend or remove them.`;
    yield { code: "broken", message };
  }
  yield* mixWarnings(measures);
  yield* runWarnings(measures);
  if (duplicates > LIMITS.duplicates * rows) {
    const message = `${percent(duplicates / rows)} of rows (${count(duplicates)}) repeat an earlier one. Remove them with agar check --only duplicate --keep FILE.`;
    yield { code: "duplicates", message };
  }
  yield* wordingWarnings(measures);
  yield* shapeWarnings(measures);
  yield* varietyWarnings(measures);
  yield* giveawayWarnings(measures);
}
