import type { z } from "zod";
import type { KeyPath, Located } from "../base/validate.js";
import type { Rule } from "../lint/rule.js";
import type { Model } from "../model/model.js";
import type { Message } from "../record/record.js";
import type { Selector } from "../record/selector.js";
import { MAX_DEPTH } from "../record/values.js";
import { invalidFlavor } from "./invalid-flavor.js";
import type { FlavorModule } from "./parts.js";
import type { flavorSchema } from "./schema.js";

type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;
type Changes<T> = T extends object
  ? { readonly [Key in keyof T]?: T extends readonly unknown[] ? NonNullable<Changes<T[Key]>> : Changes<T[Key]> }
  : T;
type Keys = Frozen<z.input<typeof flavorSchema>>;
type WrittenByAgar = "bans" | "flags" | "library_rules" | "library_module" | "frozen_files";
type Data = Omit<Keys, WrittenByAgar | keyof Code | "extends" | "remove" | "record" | "rules" | "stages">;
type AnyStage = Keys["stages"][number];
type OwnStage = Extract<AnyStage, { kind: string }>;
type BuiltInStage = Exclude<AnyStage, OwnStage>;
type KeysOf<T> = T extends unknown ? keyof T : never;
type ValuesOf<T, Key> = T extends unknown ? T[Key & keyof T] : never;
/** A change need not say which kind of stage it is to. */
type StageChanges = { name: string } & {
  readonly [Key in KeysOf<BuiltInStage>]?: Changes<ValuesOf<BuiltInStage, Key>>;
};
type RuleKeys = NonNullable<Keys["rules"]>[number];

interface TurnLayout
  extends Pick<Message, "role">,
    Partial<Pick<Message, "content" | "reasoning_content" | "name" | "tool_call_id">> {
  tool_calls?: unknown;
  when?: Frozen<Selector>;
  unless?: Frozen<Selector>;
}

interface RecordLayout {
  /** A text stands for the turns that a stage wrote. */
  messages?: string | readonly (string | TurnLayout)[];
  text?: string;
  metadata?: Readonly<Record<string, unknown>>;
  [key: string]: unknown;
}

/** The keys that may hold the program's own objects. */
interface Code {
  models?: Readonly<Record<string, NonNullable<Keys["models"]>[string] | Model | readonly Model[]>>;
  /** A file, or what one would export. */
  module?: string | FlavorModule;
}

interface WholeFlavor<Stage> extends Data, Code {
  extends?: undefined;
  stages: readonly Stage[];
  record: RecordLayout;
  rules?: readonly (RuleKeys | Rule)[];
}

/** A stage of a module's own kind may have any key, so only a flavor that can have one gives up the check for typos. */
interface FlavorWithKinds extends WholeFlavor<AnyStage> {
  module: string | (FlavorModule & Required<Pick<FlavorModule, "kinds">>);
}

interface ExtendedFlavor extends Changes<Data>, Code {
  extends: FlavorRef;
  remove?: readonly string[];
  stages?: readonly (StageChanges | OwnStage)[];
  record?: RecordLayout;
  rules?: readonly (Changes<RuleKeys> | Rule)[];
}

/** A flavor in code. It has the keys of a `flavor.yaml`, and its paths start at the working directory. */
export type FlavorDefinition = WholeFlavor<BuiltInStage> | FlavorWithKinds | ExtendedFlavor;

/** A shipped name, a folder, a YAML file, or a flavor in code. */
export type FlavorRef = string | FlavorDefinition;

/** Gives a flavor its type. The job that is handed it checks it, before any spend. */
export function defineFlavor(flavor: FlavorDefinition): FlavorDefinition {
  return flavor;
}

/** The parts of a flavor in code that no run folder can hold. */
export interface OwnObjects {
  models: Model[];
  rules: Rule[];
  module?: FlavorModule;
}

function has(value: unknown, ...methods: string[]): boolean {
  return methods.some((name) => typeof Object(value)[name] === "function");
}

const isModel = (value: unknown): value is Model => has(value, "generate");
const isRule = (value: unknown): value is Rule => has(value, "check", "checkRecords", "fingerprint");

/** A copy of the definition as a file would hold it, and the objects that were taken out. */
export function readDefinition({ extends: _, module, ...keys }: FlavorDefinition): Located & { own: OwnObjects } {
  const own: OwnObjects = { models: [], rules: [], module: typeof module === "object" ? module : undefined };
  const places = Array.isArray(keys.rules)
    ? [...keys.rules.entries()].flatMap(([index, rule]) => (isRule(rule) ? [] : index))
    : [];
  const name = `defineFlavor(${JSON.stringify(keys.name) ?? ""})`;
  const spell = (path: KeyPath): string =>
    name + path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");

  function copy(value: unknown, path: KeyPath): unknown {
    if (path[0] === "models" && isModel(value)) {
      own.models.push(value);
      return { name: value.name };
    }
    if (value === null || ["string", "number", "boolean"].includes(typeof value)) return value;
    if (Array.isArray(value)) {
      return value.flatMap((item, index) => {
        if (path.join() !== "rules" || !isRule(item)) return [copy(item, [...path, index])];
        own.rules.push(item);
        return [];
      });
    }
    if (Object.prototype.toString.call(value) === "[object Object]" && path.length < MAX_DEPTH) {
      const given = Object.entries(Object(value)).filter(([, part]) => part !== undefined);
      return Object.fromEntries(given.map(([key, part]) => [key, copy(part, [...path, key])]));
    }
    throw invalidFlavor(
      spell(path),
      "A run saves its flavor as YAML, which cannot hold this value.",
      "Give text, numbers, lists and plain objects. Functions go under `module`.",
    );
  }

  return {
    value: copy({ ...keys, module: own.module ? undefined : module }, []),
    locate: ([key, index, ...rest]) =>
      spell(
        [key, key === "rules" && typeof index === "number" ? (places[index] ?? index) : index, ...rest].filter(
          (one) => one !== undefined,
        ),
      ),
    own,
  };
}
