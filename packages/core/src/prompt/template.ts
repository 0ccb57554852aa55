import { Liquid, LiquidError, type Template as Node } from "liquidjs";
import { AgarError, messageOf, suggest } from "../base/errors.js";

export type Scope = Readonly<Record<string, unknown>>;

/** Where a template's text starts, for errors. */
interface Origin {
  file: string;
  line: number;
}

export function asText(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Array.isArray(value) && value.every((item) => typeof item !== "object")
    ? value.join(", ")
    : JSON.stringify(value);
}

// An empty `templates` keeps `include` and `render` away from the disk.
const liquid = new Liquid({ strictVariables: true, strictFilters: true, templates: {}, outputEscape: asText });

const BARE_VARIABLE = /^\{\{\s*([a-z_]\w*(?:\.\w+)*)\s*\}\}$/i;
const CONDITION = /\{%-?\s*(?:if|elsif|unless|case)\s(.*?)%\}/gs;
const GUARDED = /\{%-?\s*(?:if|elsif|unless)\s(.*?)%\}|([\w.]+)\s*\|\s*default\b/gs;

export function lookUp(scope: unknown, path: readonly string[]): unknown {
  let value = scope;
  for (const key of path) value = value && Object.hasOwn(value, key) ? (value as Scope)[key] : undefined;
  return value;
}

/** One place where a template reads a variable, or a part of one. */
export interface VariableRead {
  path: string[];
  at: string;
  /** The template tests it, or gives it a default. */
  optional: boolean;
}

export class TemplateError extends AgarError {}

/** A strict Liquid template. Values are inserted as text, and never read as templates themselves. */
export class Template {
  /** The top-level variables that it reads, in any branch. */
  readonly reads: readonly string[];
  /** Those that choose between its branches. */
  readonly branchesOn: readonly string[];
  private readonly nodes: Node[];
  private readonly barePath: string[] | undefined;

  constructor(
    readonly source: string,
    private readonly origin: Origin,
  ) {
    this.nodes = this.located(() => liquid.parse(source));
    this.reads = liquid.globalVariablesSync(this.nodes, { partials: false });
    const tested = [...source.matchAll(CONDITION)].flatMap(([, test]) => test?.match(/\w+/g) ?? []);
    this.branchesOn = this.reads.filter((name) => tested.includes(name));
    this.barePath = BARE_VARIABLE.exec(source.trim())?.[1]?.split(".");
  }

  render(scope: Scope): string {
    return asText(this.value(scope)).trim();
  }

  /** Like `render`, but a template that is one variable keeps its type: a number, a list or an object. */
  value(scope: Scope): unknown {
    const bare = this.barePath && lookUp(scope, this.barePath);
    if (bare !== undefined) return bare;
    return this.reads.length === 0 && !this.source.includes("{")
      ? this.source.trim()
      : this.located(() => liquid.renderSync(this.nodes, scope), scope).trim();
  }

  /** The start that is the same whatever the record, and whether that is all of it. */
  constantStart(constants: Scope): { text: string; whole: boolean } {
    const varying = this.nodes.findIndex((node) =>
      liquid.globalVariablesSync([node], { partials: false }).some((name) => !(name in constants)),
    );
    const start = varying < 0 ? this.nodes : this.nodes.slice(0, varying);
    return { text: this.located(() => liquid.renderSync(start, constants)).trim(), whole: varying < 0 };
  }

  variables(): VariableRead[] {
    const guarded = [...this.source.matchAll(GUARDED)].flatMap(
      ([, test, defaulted]) => (test ?? defaulted)?.match(/[\w.]+/g) ?? [],
    );
    return Object.values(liquid.analyzeSync(this.nodes, { partials: false }).globals)
      .flat()
      .map(({ segments, location }) => {
        const computed = segments.findIndex((segment) => typeof segment === "object");
        const path = segments.slice(0, computed < 0 ? undefined : computed).map(String);
        const optional = guarded.some((name) => `${path.join(".")}.`.startsWith(`${name}.`));
        return { path, at: this.at(location.row), optional };
      });
  }

  /** Fails on a variable that is unknown, even in a branch that no record takes. */
  assertReadsOnly(known: readonly string[]): void {
    const { globals } = liquid.analyzeSync(this.nodes, { partials: false });
    // Python's {name} would be sent as it stands.
    const single = [...this.source.matchAll(/(?<![{$])\{(\w+)\}(?!\})/g)].find(([, word = ""]) => known.includes(word));
    if (single && !this.source.includes("endraw")) {
      throw new AgarError("bad-template", {
        at: this.at(this.source.slice(0, single.index).split("\n").length),
        problem: `${single[0]} has single braces, so it would not be filled in.`,
        fix: `Write {{ ${single[1]} }}. To keep it as text, wrap it in {% raw %} and {% endraw %}.`,
      });
    }
    const name = this.reads.find((read) => !known.includes(read));
    if (name === undefined) return;
    throw new AgarError("unknown-variable", {
      at: this.at(globals[name]?.[0]?.location.row ?? 1),
      problem: `No variable, axis or earlier stage is called "${name}".`,
      fix: suggest(name, known),
    });
  }

  private at(row: number): string {
    return this.origin.line > 0 ? `${this.origin.file}:${this.origin.line + row - 1}` : this.origin.file;
  }

  private located<T>(work: () => T, scope?: Scope): T {
    try {
      return work();
    } catch (error) {
      const at = this.at(error instanceof LiquidError ? (error.token.getPosition()[0] ?? 1) : 1);
      const problem = messageOf(error).replace(/, line:\d+, col:\d+$/, "");
      const path = /^undefined variable: (\S+)/.exec(problem)?.[1]?.split(".");
      if (!path) {
        const fix = "Correct the Liquid syntax. To keep {{ or {% as text, wrap it in {% raw %} and {% endraw %}.";
        throw new TemplateError("bad-template", { at, problem, fix });
      }
      const parent = lookUp(scope, path.slice(0, -1));
      throw new TemplateError("unknown-variable", {
        at,
        problem: `"${path.join(".")}" has no value here${scope?.bucket ? ` (bucket ${scope.bucket})` : ""}.`,
        fix:
          typeof parent === "string"
            ? `"${path.at(-2)}" is plain text, and has no parts.`
            : suggest(path.at(-1) ?? "", Object.keys(parent ?? {})),
      });
    }
  }
}
