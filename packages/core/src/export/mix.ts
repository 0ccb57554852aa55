import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { apportion } from "../base/apportion.js";
import { AgarError } from "../base/errors.js";
import { sha256File } from "../base/hash.js";
import { type ContextOptions, inJob } from "../base/job.js";
import { version } from "../base/locations.js";
import { seededRandom, shuffled } from "../base/random.js";
import { sum } from "../base/tally.js";
import { validate } from "../base/validate.js";
import { readYaml } from "../base/yaml-file.js";
import type { Row } from "../record/record.js";
import type { TokenStatistics } from "../render/statistics.js";
import { placeFiles, refuseInputs } from "../store/guard.js";
import { stratifiedOrder } from "./choose.js";
import { Converter, type ConvertOptions } from "./convert.js";
import { deliver, targetOf } from "./deliver.js";
import { checkDestination, replaceFolder, withSpool } from "./destination.js";
import { type Format, needsTokenizer } from "./formats.js";
import { gather, type Item, statisticsOf } from "./gather.js";
import { type LoadedPlan, loadPlan, type MixPlan, UNITS, type Unit } from "./mix-plan.js";
import { locateSource, type SourceOptions } from "./source.js";
import { trainerFor } from "./trainers/trainers.js";

export interface MixOptions
  extends ContextOptions,
    Pick<SourceOptions, "partial">,
    Pick<ConvertOptions, "skipUnfit" | "allowControlTokens"> {
  /** A `.jsonl` or `.parquet` file. The manifest is written beside it. For LLaMA-Factory, a folder. */
  out: string;
  /** Replaces the plan's seed. */
  seed?: number;
}

/** Tokens are counted only when the mix has a tokenizer. */
type Amounts = Partial<Record<Unit, number>>;

interface MixedSource {
  name: string;
  /** sha256 of each file read. */
  files: Record<string, string>;
  /** In the mix's unit. */
  target: number;
  available: Amounts;
  used: Amounts;
}

export interface MixManifest {
  tool_version: string;
  plan: LoadedPlan["plan"];
  format: Format;
  /** Changes with the vocabulary or the chat template. */
  tokenizer_fingerprint?: string;
  file: string;
  sha256: string;
  /** Given a trainer: its own options for this file. */
  settings?: Row;
  totals: Amounts;
  sources: MixedSource[];
  skipped: Record<string, number>;
  tokens?: TokenStatistics;
}

const MANIFEST = "train.manifest.json";

const matchedSchema = z.object({
  tokenizer_fingerprint: z.string().optional(),
  totals: z.partialRecord(z.enum(UNITS), z.int().positive()),
});

function sizeOf({ length }: Item, unit: Unit): number {
  return unit === "rows" ? 1 : ((unit === "tokens" ? length?.rendered : length?.supervised) ?? 0);
}

function amountsOf(items: readonly Item[], units: readonly Unit[]): Amounts {
  return Object.fromEntries(units.map((unit) => [unit, sum(items.map((item) => sizeOf(item, unit)))]));
}

/** Whole rows only, so a source ends within half a row of its target. */
export function fillTo(target: number, items: readonly Item[], unit: Unit): Item[] {
  const chosen: Item[] = [];
  let size = 0;
  for (const item of stratifiedOrder(items)) {
    if (size + sizeOf(item, unit) / 2 > target) break;
    chosen.push(item);
    size += sizeOf(item, unit);
  }
  return chosen;
}

function matchedTotal(path: string, unit: Unit, fingerprint: string | undefined): number {
  const { totals, tokenizer_fingerprint } = validate(matchedSchema, readYaml(path), "invalid-mix");
  const total = totals[unit];
  if (total !== undefined && (unit === "rows" || tokenizer_fingerprint === fingerprint)) return total;
  throw new AgarError("invalid-mix", {
    at: path,
    problem: "That mix was not counted with this tokenizer and chat template, so their tokens do not compare.",
    fix: "Give both mixes the same ones.",
  });
}

function manifestPathOf(out: string): string {
  return `${out.replace(/\.(jsonl?|parquet)$/i, "")}.manifest.json`;
}

/** Blends corpora into one shuffled file. No row is used twice. */
export function mix(given: string | MixPlan, options: MixOptions): Promise<MixManifest> {
  return inJob(options, (options) => blend(given, options));
}

async function blend(given: string | MixPlan, options: MixOptions): Promise<MixManifest> {
  const { plan, locate, near } = loadPlan(given);
  const { out } = options;
  const { unit, tokenizer } = plan;
  plan.seed = options.seed ?? plan.seed;
  if (unit !== "rows" && !tokenizer) throw needsTokenizer(`A mix by ${unit}`);
  const format = plan.format ?? (tokenizer ? "tokens" : "messages");
  const { trainer, per_reply: perReply } = plan;
  const destination = targetOf(options, trainerFor({ trainer, format }));
  const isFolder = destination.kind === "folder";
  const chatTemplate = plan.chat_template && near(plan.chat_template);
  const match = plan.match && near(plan.match);
  const sources: (SourceOptions & { name: string; path: string; share: number; whole?: boolean })[] = [];
  for (const [name, { corpus, ...source }] of Object.entries(plan.sources)) {
    const settings = { ...options, ...source, seed: plan.seed };
    sources.push({ name, ...settings, path: await locateSource(near(corpus), settings, format === "preference") });
  }
  const inputs = [given, chatTemplate, match, ...sources.map(({ path }) => path)].filter(
    (one) => typeof one === "string",
  );
  for (const path of isFolder ? [out] : [out, manifestPathOf(out)]) {
    refuseInputs(path, inputs);
    checkDestination(path, destination.kind);
  }
  const { template_variables: templateVariables, max_seq_len: maxSeqLen, reasoning } = plan;
  const converter = await Converter.load({
    ...options,
    format,
    trainer,
    perReply,
    tokenizer,
    chatTemplate,
    templateVariables,
    maxSeqLen,
    reasoning,
  });
  const fingerprint = converter.renderer?.fingerprint;
  const total = match ? matchedTotal(match, unit, fingerprint) : plan.total;
  const units = tokenizer ? UNITS : (["rows"] as const);

  return withSpool(out, async (spool, built) => {
    const pools = [];
    for (const source of sources) {
      const files = new Set<string>();
      // Sources differ in their other columns, which one file cannot hold together.
      const provenance = (): { source: string } => ({ source: source.name });
      const items = await gather(source.path, source, { converter, spool, provenance, inputs: files });
      refuseInputs(out, files);
      pools.push({ ...source, files, items, available: amountsOf(items, units) });
    }
    const shares = pools.map(({ share }) => share);
    const anchor = pools.find(({ whole }) => whole);
    const targets = anchor
      ? shares.map((share) => Math.round(((anchor.available[unit] ?? 0) * share) / anchor.share))
      : apportion(total ?? 0, shares);

    const parts: Item[][] = [];
    const mixed: MixedSource[] = [];
    for (const [index, { name, items, available, files, share }] of pools.entries()) {
      const target = targets[index] ?? 0;
      const has = available[unit] ?? 0;
      const chosen = fillTo(target, items, unit);
      if (has < target || chosen.length === 0) {
        const most = Math.floor((has * sum(shares)) / share);
        throw new AgarError("source-too-small", {
          at: locate(["sources", name]),
          problem: `The share of "${name}" is ${target} ${unit}, ${has < target ? `and it has ${has}` : "which is less than a row"}.`,
          fix:
            has < target ? `Grow it, lower its share, or keep the total to ${most}.` : "Raise its share or the total.",
        });
      }
      parts.push(chosen);
      const hashes = await Promise.all([...files].map(async (file) => [file, await sha256File(file)]));
      mixed.push({ name, files: Object.fromEntries(hashes), target, available, used: amountsOf(chosen, units) });
    }

    const rows = shuffled(parts.flat(), seededRandom(plan.seed, "mix"));
    const { files, settings } = await deliver(new Map([["train", rows]]), destination, {
      ...options,
      converter,
      spool,
      built,
    });
    const train = files.get("train");
    if (!train) throw new Error("The mix was not written.");
    const manifest: MixManifest = {
      tool_version: version,
      plan,
      format,
      tokenizer_fingerprint: fingerprint,
      file: train.path,
      sha256: train.sha256,
      settings,
      totals: amountsOf(rows, units),
      sources: mixed,
      skipped: converter.skipped,
      tokens: statisticsOf(rows),
    };
    await writeFile(join(built, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
    if (isFolder) await replaceFolder(built, out);
    else placeFiles([join(built, `train.${destination.ending}`), out], [join(built, MANIFEST), manifestPathOf(out)]);
    return manifest;
  });
}
