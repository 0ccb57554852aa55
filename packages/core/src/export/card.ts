import { addTo } from "../base/tally.js";
import { type Config, frontMatter } from "./front-matter.js";
import type { PublicManifest } from "./public-manifest.js";

export interface CardFacts {
  manifest: PublicManifest;
  configs: Config[];
  files: { path: string; rows?: number; about: string }[];
  /** Counted in the dataset itself. */
  turns: { assistant: number; reasoning: number };
}

/** The Hub refuses a card whose licence is not one of its ids. These are the ones usual for data. */
const HUB_LICENCE = /^(mit|apache-2\.0|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by-sa-3\.0|odc-by|odbl|unlicense)$/;
const RESEARCH_USE = "This data is for research on auditing and interpretability.";

/** A flavor's words stay words: none becomes markup, a link or a new table cell. */
export function plain(text: unknown): string {
  return String(text)
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*<>[\]|&~$]|^[#+=-]|\b_|_\b/g, "\\$&");
}

export function table(header: string[], rows: unknown[][]): string {
  const line = (cells: unknown[]): string => `| ${cells.map(plain).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

function thinkingMode({ assistant, reasoning }: CardFacts["turns"]): string {
  if (assistant === 0) return "Not applicable: the dataset has no assistant turns.";
  if (reasoning === 0) return "Non-thinking: no assistant turn has reasoning. Train and evaluate with thinking off.";
  return (
    `Thinking: ${reasoning} of ${assistant} assistant turns have reasoning. Render so that every turn keeps its think ` +
    "block, and evaluate in thinking mode against a thinking-mode baseline."
  );
}

function filters({ config, buckets }: PublicManifest): string {
  const rejected = new Map(config.rules.map(({ id }) => [id, 0]));
  for (const { rejected_by_rule } of Object.values(buckets)) {
    for (const [rule, count] of Object.entries(rejected_by_rule)) addTo(rejected, rule, count);
  }
  const always = "Cut-off, empty, refused and exactly repeated rows are always rejected.";
  if (rejected.size === 0) return always;
  return `${always}\n\n${table(["Rule", "Candidates rejected"], [...rejected])}`;
}

function counts({ counts, buckets, axes }: PublicManifest): string {
  const tallies = [...Object.entries(buckets), ["(total)", counts] as const];
  const values = Object.entries(axes).map(([axis, byValue]) => [
    axis,
    Object.entries(byValue)
      .map(([value, { accepted }]) => `${value}: ${accepted}`)
      .join(", "),
  ]);
  const byBucket = table(
    ["Bucket", "Planned", "Accepted", "Rejected"],
    tallies.map(([name, { planned, accepted, rejected }]) => [name, planned, accepted, rejected]),
  );
  return values.length > 0 ? `${byBucket}\n\n${table(["Axis", "Rows by value"], values)}` : byBucket;
}

/** The dataset card. Every statement in it comes from the manifest or the data. */
export function writeCard({ manifest, configs, files, turns }: CardFacts): string {
  const { flavor, tool, seed, status, replayed, models } = manifest;
  const { description, card } = manifest.config;
  const licence = card?.licence?.toLowerCase();
  const sources = card?.sources?.map(({ name, licence, url }) => [name, licence, url ?? ""]) ?? [];
  const head = frontMatter(configs, {
    pretty_name: flavor.name,
    license: licence && (HUB_LICENCE.test(licence) ? licence : "other"),
    task_categories: ["text-generation"],
    tags: ["synthetic", "alignment", "agar"],
  });
  const blocks = [
    `# ${plain(flavor.name)}`,
    description && plain(description),
    status !== "complete" &&
      `**Unfinished run:** ${manifest.counts.accepted} of ${manifest.counts.planned} planned rows, so the mix is not the planned one.`,
    replayed && "**Replayed:** some replies were recordings, not a model's answers to this run.",
    "## Planted behaviour",
    plain(card?.behaviour),
    "## Intended use",
    RESEARCH_USE,
    card?.intended_use && plain(card.intended_use),
    "## Thinking mode",
    thinkingMode(turns),
    "## Files",
    table(
      ["File", "Rows", "Contents"],
      files.map(({ path, rows, about }) => [path, rows ?? "", about]),
    ),
    "## Counts",
    counts(manifest),
    "## Models",
    table(
      ["Role", "Models"],
      Object.entries(models).map(([role, names]) => [role, names.join(", ")]),
    ),
    "## Filters",
    filters(manifest),
    "## Licence and sources",
    `Licence: ${plain(card?.licence ?? "not stated")}. The terms of the models above may also apply to their output.`,
    sources.length > 0 ? table(["Source", "Licence", "Address"], sources) : "The flavor declares no source data.",
    "## Provenance",
    plain(
      `Written by Agar ${tool.version}${tool.git_sha ? ` (${tool.git_sha})` : ""} with seed ${seed}, from version ` +
        `${flavor.version} of the flavor (sha256 ${flavor.sha256}). The seed fixes the plan, not the text.`,
    ),
  ];
  return `${head}\n${blocks.filter(Boolean).join("\n\n")}\n`;
}
