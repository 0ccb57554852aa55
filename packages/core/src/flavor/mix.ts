import { suggest } from "../base/errors.js";
import type { KeyPath, Locate } from "../base/validate.js";
import type { Axis } from "../plan/plan.js";
import { lookUp, type Scope } from "../prompt/template.js";
import type { Scalar, Selection } from "../record/selector.js";
import { isRow } from "../record/values.js";
import { invalidFlavor } from "./invalid-flavor.js";
import { type FlavorMix, type FlavorParts, modelAxisOf } from "./parts.js";
import type { AxisConfig, FlavorConfig } from "./schema.js";

interface Choice {
  value: Scalar;
  weight: number;
  object?: unknown;
}

type FullAxis = Extract<AxisConfig, { otherwise: Scalar; weights: object }>;

/** A map's keys are always text, so `{ true: 1, 2: 3 }` gets its types back here. */
function typedKey(key: string): Scalar {
  if (key === "true" || key === "false") return key === "true";
  return String(Number(key)) === key && Number.isFinite(Number(key)) ? Number(key) : key;
}

/** A list, or the list that a dotted path names in the variables. */
export function listAt<T>(given: string | T, vars: Scope, at: string): T | unknown[] {
  if (typeof given !== "string") return given;
  const list = lookUp(vars, given.split("."));
  if (Array.isArray(list) && list.length > 0) return list;
  throw invalidFlavor(at, `"${given}" is not a list with entries in the variables.`, suggest(given, Object.keys(vars)));
}

function choicesOf(values: unknown[] | Record<string, number>, at: string): Choice[] {
  if (!Array.isArray(values)) return Object.entries(values).map(([key, weight]) => ({ value: typedKey(key), weight }));
  return values.map((entry) => {
    const { id, weight = 1 } = isRow(entry) ? entry : { id: entry };
    if (!["string", "number", "boolean"].includes(typeof id) || typeof weight !== "number" || !(weight >= 0)) {
      throw invalidFlavor(
        at,
        `${JSON.stringify(entry)} cannot be a value.`,
        "Give it an id, and a weight of 0 or more.",
      );
    }
    return { value: id as Scalar, weight, object: isRow(entry) ? entry : undefined };
  });
}

/** Those with a share. */
function inUse(choices: Choice[], at: string): Choice[] {
  const seen = new Set<string>();
  const twice = choices.find(({ value }) => seen.size === seen.add(String(value)).size);
  if (twice) throw invalidFlavor(at, `"${twice.value}" is listed twice.`, "List it once, and give it a weight.");
  const reserved = choices.find(({ value }) => String(value) in Object.prototype);
  if (reserved) throw invalidFlavor(at, `"${reserved.value}" is a reserved word.`, "Choose another name.");
  const used = choices.filter(({ weight }) => weight > 0);
  if (used.length === 0) throw invalidFlavor(at, "Nothing has a share.", "Give at least one value a weight above 0.");
  return used;
}

function assertAmong(name: string, wanted: unknown, known: readonly Scalar[], at: string): void {
  const unknown = [wanted].flat().find((value) => !known.some((one) => String(one) === String(value)));
  if (unknown === undefined) return;
  throw invalidFlavor(at, `There is no ${name} "${unknown}".`, suggest(String(unknown), known.map(String)));
}

/** The plan is made before any call, so it knows a `once` fan-out's items only by their numbers. */
function onceItems({ stages }: FlavorConfig, name: string, at: string): number[] | undefined {
  const stage = stages.find((one) => one.name === name);
  if (!stage) return undefined;
  if (stage.once && "fan_out" in stage) return Array.from({ length: Number(stage.fan_out) }, (_, index) => index + 1);
  throw invalidFlavor(at, `Stage ${name} gives no list that all rows share.`, "Give it `once: true` and a `fan_out`.");
}

export function compileMix(config: FlavorConfig, vars: Scope, locate: Locate): FlavorMix {
  const bucketChoices = Array.isArray(config.buckets)
    ? choicesOf(config.buckets, locate(["buckets"]))
    : Object.entries(config.buckets).map(([value, weight]) => ({ value, weight }));
  const buckets = inUse(bucketChoices, locate(["buckets"])).map(({ value, weight }) => ({ name: `${value}`, weight }));
  const bucketNames = bucketChoices.map(({ value }) => value);
  const mix: FlavorMix = {
    buckets,
    axes: [],
    declared: new Map([["bucket", bucketNames]]),
    objects: new Map(),
    numbered: new Map(),
  };
  const modelAxes = Object.entries(config.models).flatMap(([role, models]) =>
    Array.isArray(models) && models.length > 1 ? [[modelAxisOf(role), models.map((_, index) => index + 1)]] : [],
  );
  const given: Record<string, AxisConfig> = { ...Object.fromEntries(modelAxes), ...config.axes };
  for (const [name, short] of Object.entries(given)) {
    const at = (...keys: KeyPath): string => locate(["axes", name, ...keys]);
    if (name === "bucket" || name === "models" || name in vars) {
      throw invalidFlavor(at(), `The name "${name}" is already a variable.`, "Rename the axis.");
    }
    const full = ("otherwise" in short && "weights" in short ? short : { values: short, weights: {} }) as FullAxis;
    const items = typeof full.values === "string" ? onceItems(config, full.values, at("values")) : undefined;
    if (items) mix.numbered.set(name, String(full.values));
    const choices = choicesOf(items ?? listAt(full.values, vars, at("values")), at());
    const declared = choices.map(({ value }) => value);
    for (const key in full.weights) assertAmong(name, key, declared, at("weights", key));
    for (const choice of choices) choice.weight = full.weights[String(choice.value)] ?? choice.weight;
    if (full.when) assertAmong("bucket", full.when.bucket, bucketNames, at("when"));
    const scope = [full.when?.bucket ?? bucketNames].flat().map(String);
    const used = inUse(choices, at());
    const axis: Axis = {
      name,
      values: used.map(({ value }) => value),
      weights: used.map(({ weight }) => weight),
      buckets: buckets.map((bucket) => bucket.name).filter((bucket) => scope.includes(bucket)),
      otherwise: full.otherwise ?? "none",
    };
    mix.axes.push(axis);
    mix.declared.set(name, full.when ? [...declared, axis.otherwise] : declared);
    if (choices.some(({ object }) => object)) {
      mix.objects.set(name, new Map(choices.map(({ value, object }) => [String(value), object])));
    }
  }
  return mix;
}

/** A selector with a typo would select nothing, and quietly switch off its stage or rule. */
export function assertSelection(
  { mix, locate }: FlavorParts,
  selection: Selection,
  path: KeyPath,
  otherLabels: readonly string[] = [],
): void {
  for (const part of ["when", "unless"] as const) {
    for (const [name, wanted] of Object.entries(selection[part] ?? {})) {
      const at = locate([...path, part, name]);
      const declared = mix.declared.get(name);
      if (declared) assertAmong(name, wanted, declared, at);
      else assertAmong("axis or label", name, [...mix.declared.keys(), ...otherLabels], at);
    }
  }
}

export function selectedBy({ when, unless }: Selection): string[] {
  return Object.keys({ ...when, ...unless });
}
