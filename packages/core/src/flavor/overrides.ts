import { isDeepStrictEqual } from "node:util";
import { AgarError, suggest } from "../base/errors.js";
import { currentJob } from "../base/job.js";
import { redact } from "../base/secrets.js";
import type { KeyPath, Located } from "../base/validate.js";
import { readBans } from "../lint/bans-file.js";
import type { Rule } from "../lint/rule.js";
import type { RuleConfig } from "../lint/rule-config.js";
import { DEFAULT_MODELS, gradeOf, resolveAlias } from "../model/default-models.js";
import type { Model } from "../model/model.js";
import type { Row } from "../record/record.js";
import { isRow } from "../record/values.js";
import { resolveRef } from "./files.js";
import { type FlavorConfig, roleSchema } from "./schema.js";
import { placesOf } from "./settings.js";

export const BASE_ROLE = "base";

type ModelChoice = string | Model | readonly (string | Model)[];

/** What a caller may change about a flavor without editing it. */
export interface Overrides {
  presets?: readonly string[];
  /** Values by dotted path. */
  set?: Readonly<Record<string, unknown>>;
  /** For every role but `base`. */
  model?: ModelChoice;
  /** By role. A list shares the role between its models. */
  models?: Readonly<Record<string, ModelChoice>>;
  count?: number;
  seed?: number;
  /** Replaces the files of every pool. */
  pools?: readonly string[];
  /** Bans files, whose rules are added. */
  bans?: readonly string[];
  /** Further eval sets that no row may resemble. */
  against?: readonly string[];
  /** The caller's own rules. A run remembers their ids, and asks for them again when it is resumed. */
  rules?: readonly Rule[];
  /** Lets a run from someone else run its code, read outside files and pick servers. The code and servers are remembered. */
  trust?: boolean;
}

interface Overridden extends Located {
  /** The texts that came from the caller rather than the file. */
  typed: Set<string>;
  ownModels: Model[];
}

export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A rule that a run already has is not added twice; another under the same id gets a number. */
function addBan(config: Row, rule: RuleConfig): number | undefined {
  config.bans ??= [];
  const bans = config.bans as RuleConfig[];
  if (bans.some((other) => isDeepStrictEqual({ ...other, id: "" }, { ...rule, id: "" }))) return undefined;
  const taken = [config.rules ?? [], config.graders ?? [], bans].flat().map((other) => (other as RuleConfig).id);
  let id = rule.id;
  for (let number = 2; taken.includes(id); number++) id = `${rule.id}-${number}`;
  const namesBuiltIn =
    id !== rule.id && Object.keys(rule).every((key) => /^(id|in|when|unless|options|against)$/.test(key));
  return bans.push({ ...rule, id, ...(namesBuiltIn && { use: rule.id }) }) - 1;
}

function addEvalSets(config: Row, sets: string[]): void {
  const rules = [config.rules ?? [], config.bans ?? []].flat() as RuleConfig[];
  const rule = rules.find(({ id, when, unless }) => id === "eval-overlap" && !when && !unless);
  if (rule) rule.against = [...new Set([rule.against ?? [], sets].flat())];
  else addBan(config, { id: "eval-overlap", against: sets });
}

function chooseModels(config: Row, { model, models = {} }: Overrides): [string, ModelChoice][] {
  const roles = [...new Set([...Object.keys(config.models ?? {}), BASE_ROLE])];
  const unknown = Object.keys(models).find((role) => !roles.includes(role));
  if (unknown !== undefined) {
    const problem = `The flavor has no role "${unknown}".`;
    throw new AgarError("unknown-role", { at: "--model", problem, fix: suggest(unknown, roles) });
  }
  return roles.flatMap((role): [string, ModelChoice][] => {
    const choice = models[role] ?? (role === BASE_ROLE ? undefined : model);
    return choice === undefined ? [] : [[role, choice]];
  });
}

function absolute(ref: string): string {
  return resolveRef(".", ref);
}

function assertNoSecret({ set = {} }: Overrides): void {
  const { env } = currentJob();
  if ([...textsIn(set), ...Object.keys(set)].every((text) => redact(text, env) === text)) return;
  throw new AgarError("secret-in-setting", {
    at: "--set",
    problem: "A value holds what looks like a key, and settings are saved in the run folder.",
    fix: "Put the key in an environment variable, and name that under the model's api_key_env.",
  });
}

/** A frozen flavor has its defaults filled in and its models spelt out, and the file that it came from need not. */
function isUnedited(found: unknown, was: unknown): boolean {
  const forms = [found, roleSchema.safeParse(found).data];
  return found === undefined || forms.some((form) => isDeepStrictEqual(form, was));
}

/**
 * An edit is to the recipe. What was decided for the run still holds: its seed, its added rules, and each flag whose
 * key the edit left alone. Otherwise a rescue would quietly change the model, or drop an eval set.
 */
function inherit(config: Row, { seed, library_rules, bans, flags }: FlavorConfig): void {
  for (const { path, value, was } of config.flags ? [] : flags.settings) {
    try {
      const places = placesOf(config, path, "");
      if (!isUnedited(places[0]?.holder[places[0].key], was)) continue;
      for (const { holder, key } of places) holder[key] = structuredClone(value);
    } catch (error) {
      // The edit has removed what the flag set.
      if (!(error instanceof AgarError)) throw error;
    }
  }
  Object.assign(config, { seed, library_rules, flags: structuredClone(flags) });
  for (const rule of bans) addBan(config, rule);
  if (flags.against.length > 0) addEvalSets(config, flags.against);
}

type Setting = [path: string, value: unknown, at: string];

/** Moves each default model to the service's own of the same grade. The model to be trained stays. */
function serviceSettings(config: Row, service: string, chosen: string[]): Setting[] {
  const roles = Object.entries(config.models ?? {}).filter(([role]) => role !== BASE_ROLE);
  return roles.map(([role, given]): Setting => {
    const models = [given].flat().map((entry) => {
      const { name, effort } = isRow(entry) ? entry : { name: entry, effort: undefined };
      if (String(name).startsWith(`${service}/`)) return entry;
      const grade = gradeOf(String(name));
      if (grade) return { name: resolveAlias(`${service}/${grade}`), ...(effort !== undefined && { effort }) };
      if (chosen.includes(role)) return entry;
      throw new AgarError("bad-setting", {
        at: `--preset ${service}`,
        problem: `The role "${role}" names its model outright, so it is not known whether a strong or a cheap one should take its place.`,
        fix: `Add --model ${role}=${service}/cheap, or ${service}/strong.`,
      });
    });
    return [`models.${role}`, Array.isArray(given) ? models : models[0], "--preset"];
  });
}

function presetSettings({ locate }: Located, config: Row, name: string, chosen: string[]): Setting[] {
  const presets = (config.presets ?? {}) as Record<string, Row>;
  if (Object.hasOwn(presets, name)) {
    return Object.entries(presets[name] ?? {}).map(([path, value]) => [path, value, locate(["presets", name, path])]);
  }
  if (Object.hasOwn(DEFAULT_MODELS, name)) return serviceSettings(config, name, chosen);
  const fix = suggest(name, [...Object.keys(presets), ...Object.keys(DEFAULT_MODELS)]);
  throw new AgarError("unknown-preset", { at: "--preset", problem: `The flavor has no preset "${name}".`, fix });
}

/** Naming a role's model again keeps its price, limits and URLs. */
function modelSetting(config: Row, [role, choice]: [string, ModelChoice]): Setting {
  const before = [(config.models as Row | undefined)?.[role]].flat().filter(isRow);
  const entries = [choice].flat().map((one) => {
    const name = typeof one === "string" ? resolveAlias(one) : one.name;
    return before.find((entry) => resolveAlias(String(entry.name)) === name) ?? { name };
  });
  return [`models.${role}`, entries.length === 1 ? entries[0] : entries, "--model"];
}

/** Applies presets, then models, then settings, to a flavor's unchecked YAML. Errors then point at the flag. */
export function applyOverrides(file: Located, overrides: Overrides, earlier?: FlavorConfig): Overridden {
  const config = file.value;
  if (!isRow(config)) return { ...file, typed: new Set(), ownModels: [] };
  assertNoSecret(overrides);
  if (earlier) inherit(config, earlier);
  const flags: FlavorConfig["flags"] = { settings: [], against: [], ...(config.flags as Row | undefined) };
  const changed: { path: KeyPath; at: (rest: KeyPath) => string }[] = [];
  const put = ([path, value, at]: Setting): void => {
    const places = placesOf(config, path, at);
    const known = flags.settings.find((setting) => setting.path === path);
    if (known) known.value = value;
    else flags.settings.push({ path, value, was: structuredClone(places[0]?.holder[places[0].key]) });
    for (const place of places) {
      place.holder[place.key] = structuredClone(value);
      changed.unshift({ path: place.path, at: () => at });
    }
  };

  const chosen = Object.keys(overrides.model ? (config.models ?? {}) : (overrides.models ?? {}));
  for (const name of overrides.presets ?? []) presetSettings(file, config, name, chosen).forEach(put);
  const choices = chooseModels(config, overrides);
  for (const choice of choices) put(modelSetting(config, choice));
  for (const [path, value] of Object.entries(overrides.set ?? {})) put([path, value, `--set ${path}`]);
  for (const key of ["count", "seed"] as const)
    if (overrides[key] !== undefined) put([key, overrides[key], `--${key}`]);
  if (overrides.pools?.length) put(["stages.*.pool", overrides.pools.map(absolute), "--pool"]);

  for (const { configs, locate } of (overrides.bans ?? []).map(readBans)) {
    for (const [index, rule] of configs.entries()) {
      const position = addBan(config, rule);
      if (position !== undefined) changed.unshift({ path: ["bans", position], at: (rest) => locate(index, ...rest) });
    }
  }
  const against = overrides.against?.map(absolute) ?? [];
  if (against.length > 0) addEvalSets(config, against);
  config.flags = { ...flags, against: [...new Set([...flags.against, ...against])] };
  const ownRules = [config.library_rules ?? [], overrides.rules?.map(({ id }) => id) ?? []];
  config.library_rules = [...new Set(ownRules.flat())];

  return {
    value: config,
    typed: new Set([...textsIn(overrides.set), ...against, ...(overrides.pools ?? []).map(absolute)]),
    ownModels: choices.flatMap(([, choice]) => [choice].flat()).filter((one) => typeof one !== "string"),
    locate(path) {
      const change = changed.find((one) => one.path.every((key, index) => key === path[index]));
      return change ? change.at(path.slice(change.path.length)) : file.locate(path);
    },
  };
}
