import { existsSync } from "node:fs";
import { addTo } from "../base/tally.js";
import type { FlavorConfig } from "../flavor/schema.js";
import { HUB_ID } from "../hub/model-files.js";
import { BUILT_IN, EVAL_OVERLAP } from "../lint/built-in/catalogue.js";
import type { Manifest, Tally } from "../store/manifest.js";
import { plainName } from "../store/run-folder.js";
import { configOf } from "./run-config.js";

// What `publish` may say of a run. Every field is named here, so one that is added to the manifest stays at home.

export interface PublicManifest
  extends Pick<
    Manifest,
    | "format_version"
    | "status"
    | "tool"
    | "seed"
    | "models"
    | "replayed"
    | "counts"
    | "buckets"
    | "axes"
    | "stages"
    | "outputs"
  > {
  flavor: Omit<Manifest["flavor"], "folder">;
  config: Pick<FlavorConfig, "name" | "description" | "card"> & { rules: { id: string }[] };
  /** Numbers alone. */
  usage: Record<string, Record<string, number>>;
  spend: Record<string, number>;
  history: Pick<
    Manifest["history"][number],
    "command" | "at" | "tool_version" | "flavor_version" | "added" | "removed"
  >[];
}

/** Stands for every rule from a bans file or a program, since such a rule's id may name what it bans. */
const ADDED_RULES = "added-rules";
const ENGINE_RULES = [
  ...["truncated", "refused", "empty", "unparseable", "request-failed", "no-reasoning", "repeated-prompt"],
  ...["missing-column", "not-whole", "dropped", "lost", "replanned"],
];
const TALLY: (keyof Tally)[] = ["planned", "candidates", "accepted", "rejected", "unfinished"];

export function pick<T extends object, Key extends keyof T>(source: T, keys: readonly Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<T, Key>;
}

function mapValues<From, To>(source: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(source).map(([key, value]) => [key, change(value)]));
}

/** The numbers among `entries`, added up by key. */
function totals(entries: [string, unknown][]): Record<string, number> {
  const sums = new Map<string, number>();
  for (const [key, value] of entries) if (typeof value === "number") addTo(sums, key, value);
  return Object.fromEntries(sums);
}

/** Servers, too, name a model by the path that they loaded it from. */
export function publicModelName(name: string): string {
  const [provider, ...rest] = name.split("/");
  const id = rest.join("/");
  const isPath =
    provider === "replay" ||
    /^([/.~]|[a-z]:\/)|\\|\.gguf$/i.test(id) ||
    (/^(local|vllm|llamacpp|transformers)$/.test(provider ?? "") &&
      id.includes("/") &&
      !HUB_ID.test(id.replace(/:\w+$/, ""))) ||
    (id.includes("/") && existsSync(id));
  return isPath ? `${provider}/(local files)` : name;
}

function declaredRules(manifest: Manifest): string[] {
  const { rules, stages } = configOf(manifest);
  return [...new Set([...stages.flatMap((stage) => stage.rules), ...rules].map(({ id }) => id))];
}

export function publicRuleIds(manifest: Manifest): (id: string) => string {
  const known = new Set([...declaredRules(manifest), ...Object.keys(BUILT_IN), EVAL_OVERLAP, ...ENGINE_RULES]);
  return (id) => (known.has(id) ? id : ADDED_RULES);
}

export function publicManifest(manifest: Manifest): PublicManifest {
  const { name, description, card, bans } = configOf(manifest);
  const ruleId = publicRuleIds(manifest);
  const byRule = (counts: Record<string, number>): Record<string, number> =>
    totals(Object.entries(counts).map(([id, count]) => [ruleId(id), count]));
  const usage = new Map<string, Record<string, number>>();
  for (const [stage, used] of Object.entries(manifest.usage)) {
    const key = stage.replace(/(?<=^judge:).*/s, ruleId);
    usage.set(key, totals([...Object.entries(usage.get(key) ?? {}), ...Object.entries(used)]));
  }
  const sources = card?.sources?.map(({ name, licence, url }) => ({
    name,
    licence,
    url: /^(https?|hf):\/\//.test(url ?? "") ? url : undefined,
  }));
  return {
    ...pick(manifest, ["format_version", "status", "seed", "replayed", "axes"]),
    tool: pick(manifest.tool, ["version", "git_sha"]),
    flavor: pick(manifest.flavor, ["name", "version", "sha256"]),
    models: mapValues(manifest.models, (names) => names.map(publicModelName)),
    counts: pick(manifest.counts, TALLY),
    buckets: mapValues(manifest.buckets, (bucket) => ({
      ...pick(bucket, [...TALLY, "rejected_by_stage"]),
      rejected_by_rule: byRule(bucket.rejected_by_rule),
    })),
    stages: manifest.stages.map(({ name, file, rejected, retried }) => ({
      name,
      file: plainName(file),
      rejected: byRule(rejected),
      retried: byRule(retried),
    })),
    spend: totals(Object.entries(manifest.spend)),
    usage: Object.fromEntries(usage),
    outputs: mapValues(manifest.outputs, (output) => pick(output, ["rows", "sha256"])),
    history: manifest.history.map((entry) =>
      pick(entry, ["command", "at", "tool_version", "flavor_version", "added", "removed"]),
    ),
    config: {
      name,
      description,
      card: card && { ...pick(card, ["behaviour", "intended_use", "licence"]), sources },
      rules: [...new Set([...declaredRules(manifest), ...bans.map(({ id }) => ruleId(id))])].map((id) => ({ id })),
    },
  };
}
