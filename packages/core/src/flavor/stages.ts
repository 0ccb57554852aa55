import { messageOf, suggest } from "../base/errors.js";
import type { KeyPath } from "../base/yaml-file.js";
import type { PlanValues } from "../plan/plan.js";
import {
  jsonFormat,
  jsonItemsFormat,
  linesFormat,
  type ReplyFormat,
  schemaOf,
  tagsFormat,
  textFormat,
} from "../prompt/reply-format.js";
import type { Row } from "../record/record.js";
import { inScope } from "../record/selector.js";
import type { FlavorModule, FlavorSource } from "./flavor.js";
import { assertSelection, invalidFlavor, listAt, type Selection, selectedBy } from "./mix.js";
import { BASE_ROLE } from "./overrides.js";
import { compileRequest, type RequestPlan } from "./request.js";
import type { FanOutConfig, GenerateConfig, PoolConfig, StageConfig } from "./schema.js";
import { compileTree } from "./tree.js";

interface StageBase extends Selection {
  name: string;
  /** Its place under `stages`. */
  index: number;
  /** The variables that it defines. */
  gives: string[];
  requests: RequestPlan[];
  /** The plan values that choose between its wordings, or decide whether it runs. */
  variesBy: string[];
}

export interface GenerateStage extends StageBase {
  kind: "generate";
  request: RequestPlan;
  attempts: number;
  feedback: boolean;
  samples: number;
  select: GenerateConfig["select"];
}

export interface FanOut {
  request: RequestPlan;
  size: number;
  vary: [string, unknown[]][];
  avoid: boolean;
}

export interface FanOutStage extends StageBase {
  kind: "fan-out";
  fanOut: FanOut;
}

export interface PoolStage extends StageBase {
  kind: "pool";
  files: string[];
  field: string | undefined;
  invent: FanOut | undefined;
  measure: { request: RequestPlan; samples: number; count: string; take: Record<string, number[]> } | undefined;
}

export interface ComputeStage extends StageBase {
  kind: "compute";
  compute: NonNullable<FlavorModule["compute"]>[string];
}

export type SourceStage = FanOutStage | PoolStage;
export type Stage = GenerateStage | SourceStage | ComputeStage;

type Particulars<S> = S extends Stage ? Omit<S, "name" | "index" | "variesBy" | keyof Selection> : never;

function formatOf(source: FlavorSource, json: Row, path: KeyPath, make: (schema: Row) => ReplyFormat): ReplyFormat {
  try {
    return make(schemaOf(json));
  } catch (error) {
    throw invalidFlavor(source.locate([...path, "json"]), messageOf(error), "Correct the JSON Schema.");
  }
}

function assertNameFree({ vars, mix, locate }: FlavorSource, name: string, path: KeyPath): void {
  if (name !== "models" && !(name in vars) && !mix.declared.has(name)) return;
  throw invalidFlavor(locate(path), `The name "${name}" is already a variable.`, "Choose another.");
}

function assertGrader({ config, locate }: FlavorSource, id: string, path: KeyPath): void {
  const ids = [...config.rules, ...config.graders].map((rule) => rule.id);
  if (!ids.includes(id)) throw invalidFlavor(locate(path), `There is no rule or grader "${id}".`, suggest(id, ids));
}

function compileFanOut(source: FlavorSource, config: FanOutConfig, path: KeyPath): FanOut {
  const format = config.json ? formatOf(source, config.json, path, jsonItemsFormat) : linesFormat;
  for (const name in config.vary) assertNameFree(source, name, [...path, "vary", name]);
  return {
    request: compileRequest(source, config, path, format),
    size: config.fan_out,
    avoid: config.avoid ?? true,
    vary: Object.entries(config.vary).map(([name, list]) => [
      name,
      listAt(list, source.vars, source.locate([...path, "vary", name])),
    ]),
  };
}

function compileGenerate(source: FlavorSource, config: GenerateConfig, path: KeyPath): Particulars<GenerateStage> {
  const { name, tags, json, model, retry, attempts, samples, select } = config;
  const at = (key: string): string => source.locate([...path, key]);
  if (tags && json) throw invalidFlavor(at("json"), "A reply cannot be both tags and JSON.", "Keep one of them.");
  if (model === BASE_ROLE && retry === "feedback") {
    throw invalidFlavor(at("retry"), "After feedback, a reply is no longer the base model's own.", "Use resample.");
  }
  if (samples > 1 !== Boolean(select)) {
    throw invalidFlavor(
      at(select ? "select" : "samples"),
      "`samples` and `select` go together.",
      "Give both, or neither.",
    );
  }
  if (select) assertGrader(source, select.by, [...path, "select", "by"]);
  const kinds = Array.isArray(tags) ? Object.fromEntries(tags.map((tag) => [tag, "text" as const])) : tags;
  const format = kinds ? tagsFormat(kinds) : json ? formatOf(source, json, path, jsonFormat) : textFormat;
  const request = compileRequest(source, config, path, format);
  const gives = [name, `${name}_reasoning`, ...(select ? [`${name}_samples`] : [])];
  const feedback = model !== BASE_ROLE && retry !== "resample";
  return { kind: "generate", gives, requests: [request], request, attempts, feedback, samples, select };
}

function compileMeasure(source: FlavorSource, { measure }: PoolConfig, path: KeyPath): PoolStage["measure"] {
  if (!measure) return undefined;
  assertGrader(source, measure.count, [...path, "count"]);
  const take = Object.entries(measure.take).map(([bucket, given]): [string, number[]] => {
    const counts = [given].flat();
    assertSelection(source, { when: { bucket } }, [...path, "take", bucket]);
    if (counts.every((count) => count <= measure.samples)) return [bucket, counts];
    const problem = `No prompt can have more than ${measure.samples} flagged samples.`;
    throw invalidFlavor(source.locate([...path, "take", bucket]), problem, "Lower the count, or raise `samples`.");
  });
  const request = compileRequest(source, measure, path, textFormat);
  return { request, samples: measure.samples, count: measure.count, take: Object.fromEntries(take) };
}

function compilePool(source: FlavorSource, config: PoolConfig, path: KeyPath): Omit<Particulars<PoolStage>, "gives"> {
  const poolPath = [...path, "pool"];
  const refs = compileTree([config.pool].flat(), poolPath, source.locate).render({ scope: source.vars }) as string[];
  const files = refs.map((ref) => source.files.resolve(String(ref), source.locate(poolPath)));
  const invent = config.invent && compileFanOut(source, config.invent, [...path, "invent"]);
  const measure = compileMeasure(source, config, [...path, "measure"]);
  const requests = [invent, measure].flatMap((step) => step?.request ?? []);
  return { kind: "pool", requests, files, field: config.field, invent, measure };
}

function compileKind(source: FlavorSource, config: StageConfig, path: KeyPath): Particulars<Stage> {
  const { name } = config;
  const gives = [name, `${name}_id`, `${name}_invented`];
  if ("pool" in config) return { ...compilePool(source, config, path), gives };
  if ("fan_out" in config) {
    const fanOut = compileFanOut(source, config, path);
    return { kind: "fan-out", gives, requests: [fanOut.request], fanOut };
  }
  if (!("compute" in config)) return compileGenerate(source, config, path);
  const compute = source.module.compute?.[config.compute];
  if (compute) return { kind: "compute", gives: [name], requests: [], compute };
  const fix = suggest(config.compute, Object.keys(source.module.compute ?? {}));
  throw invalidFlavor(
    source.locate([...path, "compute"]),
    `The module has no compute function "${config.compute}".`,
    fix,
  );
}

export function compileStages(source: FlavorSource): Stage[] {
  return source.config.stages.map((config, index) => {
    const path = ["stages", index];
    const { name, when, unless } = config;
    assertNameFree(source, name, [...path, "name"]);
    assertSelection(source, config, path);
    const particulars = compileKind(source, config, path);
    const variesBy = [...selectedBy(config), ...particulars.requests.flatMap((request) => request.variesBy)];
    return { name, index, when, unless, variesBy, ...particulars };
  });
}

export function isSource(stage: Stage): stage is SourceStage {
  return stage.kind === "pool" || stage.kind === "fan-out";
}

/** The source whose items a fan-out's calls use up: the last one that its prompt reads. */
export function parentOf(stages: readonly Stage[], stage: Stage, values: PlanValues): SourceStage | undefined {
  if (stage.kind !== "fan-out") return undefined;
  return stages
    .slice(0, stage.index)
    .filter(isSource)
    .findLast(
      (earlier) => inScope(earlier, values) && earlier.gives.some((name) => stage.fanOut.request.reads.includes(name)),
    );
}

/** A source and its ancestors, eldest first; any other stage alone. */
export function lineageOf(stages: readonly Stage[], stage: Stage, values: PlanValues): Stage[] {
  const parent = parentOf(stages, stage, values);
  return [...(parent ? lineageOf(stages, parent, values) : []), stage];
}

/** The stages that a slot goes through itself. A parent source is left out, since the slot inherits its item. */
export function routeOf(stages: readonly Stage[], values: PlanValues): Stage[] {
  const applicable = stages.filter((stage) => inScope(stage, values));
  const parents = applicable.map((stage) => parentOf(stages, stage, values));
  return applicable.filter((stage) => !parents.includes(stage as SourceStage));
}
