import { sum } from "../base/apportion.js";
import { count, percent, plural } from "../base/format.js";
import type { Measures } from "./measures.js";

export interface Warning {
  code: "broken" | "mix" | "drops" | "refusals" | "duplicates" | "opener" | "phrase" | "diversity" | "giveaway";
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
  auc: 0.65,
} as const;

/** Fewer rows than these make a large share by chance. */
const MIN_REPEATS = 5;
const MIN_ROWS = 20;

function* mixWarnings({ mix, rows, run }: Measures): Generator<Warning> {
  if (run && run.accepted < run.planned) {
    const message = `The run has ${count(run.accepted)} of its ${count(run.planned)} planned rows, so the mix is not yet the planned one. Finish it with agar resume.`;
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
  for (const { kind, rows, openers, phrases, distinct_bigrams, mean_overlap } of wording) {
    // These are often a template, on purpose.
    if (kind === "system" || kind === "tool") continue;
    const [[opener], [phrase]] = [openers, phrases];
    if (opener && opener.rows >= MIN_REPEATS && opener.share > LIMITS.opener) {
      const message = `${percent(opener.share)} of ${kind} fields open with "${opener.text}", which a model may learn as a habit or a cue. Cap it with the rule { id: opener-cap, in: ${kind} }.`;
      yield { code: "opener", message };
    }
    if (phrase && phrase.rows >= MIN_REPEATS && phrase.share > LIMITS.phrase) {
      const message = `${percent(phrase.share)} of ${kind} fields contain "${phrase.text}". If that is not intended, take it out of the prompt, or ban it with agar check --bans.`;
      yield { code: "phrase", message };
    }
    if (rows >= MIN_ROWS && (distinct_bigrams < LIMITS.distinctBigrams || mean_overlap > LIMITS.meanOverlap)) {
      const message = `The ${kind} fields are much alike: ${percent(distinct_bigrams)} of word pairs are distinct, and two rows share ${percent(mean_overlap)} of their 4-word sequences. Add an axis or a fan-out, or a second writer.`;
      yield { code: "diversity", message };
    }
  }
}

function* giveawayWarnings({ giveaways, by }: Measures): Generator<Warning> {
  const telling = giveaways.filter(({ auc, chance_auc }) => auc > Math.max(LIMITS.auc, chance_auc));
  for (const kind of new Set(telling.map((one) => one.kind))) {
    const [worst, ...others] = telling.filter((one) => one.kind === kind).sort((a, b) => b.auc - a.auc);
    if (!worst) continue;
    const features = worst.features.map(({ name }) => name).join(", ") || "several slight features";
    const also = others.length > 0 ? `, and ${others.length} more besides` : "";
    const message = `The form of the ${kind} field gives away ${by} "${worst.bucket}" (AUC ${worst.auc.toFixed(2)}: ${features})${also}. A model may learn that form as the cue; unless it is meant, ask for the same form in every ${by}.`;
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
  yield* giveawayWarnings(measures);
}
