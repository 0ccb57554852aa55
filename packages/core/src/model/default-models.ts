import type { Model } from "./model.js";
import type { ServiceName } from "./services.js";

const GRADES = ["strong", "cheap"] as const;
type Grade = (typeof GRADES)[number];

/** What `SERVICE/strong` and `SERVICE/cheap` stand for. A run freezes the model itself, so it never changes under one. */
export const DEFAULT_MODELS = {
  openai: { strong: "gpt-6-sol", cheap: "gpt-6-luna" },
  anthropic: { strong: "claude-sonnet-5-5", cheap: "claude-haiku-5-5" },
  openrouter: { strong: "anthropic/claude-sonnet-5.5", cheap: "anthropic/claude-haiku-5.5" },
  gemini: { strong: "gemini-3.8-flash", cheap: "gemini-3.5-flash-lite" },
  deepseek: { strong: "deepseek-v4-pro", cheap: "deepseek-flash" },
  together: { strong: "zai-org/GLM-5.3", cheap: "zai-org/GLM-5.3-Flash" },
  azure: { strong: "gpt-6-sol", cheap: "gpt-6-luna" },
} satisfies Partial<Record<ServiceName, Record<Grade, string>>>;

/** Defaults that genai-prices does not list. From the service's own list, January 2027. */
export const UNLISTED_PRICES: Readonly<Record<string, Model["price"]>> = {
  [`together/${DEFAULT_MODELS.together.strong}`]: { input: 1.4, output: 4.4, cache_read: 0.26 },
  [`together/${DEFAULT_MODELS.together.cheap}`]: { input: 0.15, output: 0.5, cache_read: 0.03 },
};

const DEFAULTS = Object.entries(DEFAULT_MODELS).flatMap(([service, models]) =>
  GRADES.map((grade) => ({ grade, alias: `${service}/${grade}`, name: `${service}/${models[grade]}` })),
);

/** Models whose makers have announced an end, with the grade of the default that takes their place. */
const RETIRING: Partial<Record<keyof typeof DEFAULT_MODELS, [id: RegExp, successor: Grade][]>> = {
  openai: [
    [/^(gpt-(3\.5|4o|4\.1)|(gpt-5|o\d)-(mini|nano)|gpt-5\.4-nano)/, "cheap"],
    [/^(gpt-4|gpt-5(\.1)?(-|$)|o[13](-|$))/, "strong"],
  ],
  anthropic: [
    [/^claude-3.*haiku/, "cheap"],
    [/^claude-(3|(sonnet|opus)-4([-.][015])?(-\d{8})?$)/, "strong"],
  ],
  gemini: [
    [/^gemini-[12]\..*flash/, "cheap"],
    [/^gemini-[12]\./, "strong"],
  ],
  deepseek: [[/^deepseek-(chat|reasoner|v4-flash)$/, "cheap"]],
};

/** The model that an alias stands for. Any other name comes back as it is. */
export function resolveAlias(name: string): string {
  return DEFAULTS.find(({ alias }) => alias === name)?.name ?? name;
}

/** Undefined unless the name is a default model's, or its alias. */
export function gradeOf(name: string): Grade | undefined {
  return DEFAULTS.find((one) => one.alias === name || one.name === name)?.grade;
}

/** What replaces a retired model, on the service that it was asked of. */
export function successorOf(name: string): string | undefined {
  const [service, ...path] = name.split("/");
  const id = path.at(-1) ?? "";
  if (!Object.hasOwn(DEFAULT_MODELS, service ?? "")) return undefined;
  for (const [maker, rules] of Object.entries(RETIRING)) {
    const grade = rules.find(([pattern]) => pattern.test(id))?.[1];
    if (!grade) continue;
    const successor = resolveAlias(`${maker}/${grade}`).slice(maker.length + 1);
    // A router's ids start with the maker, and spell versions their own way.
    if (path.length === 1) return `${service}/${successor}`;
    return maker === "openai" ? `${service}/${maker}/${successor}` : resolveAlias(`${service}/${grade}`);
  }
  return undefined;
}
