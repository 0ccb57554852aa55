// Prints docs/reference.md from the definitions of the commands and the schemas: npm run reference

import { planSchema } from "@agar/core/export/mix-plan.js";
import { measureSchema } from "@agar/core/flavor/measures.js";
import { flavorSchema } from "@agar/core/flavor/schema.js";
import { phaseSchema } from "@agar/core/flavor/training.js";
import { KINDS } from "@agar/core/kinds/all.js";
import { callKeys } from "@agar/core/kinds/call-config.js";
import { stageKeys } from "@agar/core/kinds/kind.js";
import { judgeConfigSchema } from "@agar/core/lint/judge-config.js";
import { ruleConfigSchema } from "@agar/core/lint/rule-config.js";
import * as similarity from "@agar/core/lint/similarity/config.js";
import { resolveAlias } from "@agar/core/model/default-models.js";
import { modelConfigSchema } from "@agar/core/model/model-config.js";
import { isService, SERVICES, variableOf } from "@agar/core/model/services.js";
import type { Option } from "commander";
import { z } from "zod";
import { defineProgram } from "../packages/cli/src/program.js";

type Schema = z.core.JSONSchema.JSONSchema;
type Key = [name: string, schema: Schema];

const code = (text: unknown): string => `\`${text}\``;

/** Outside code, Markdown would take <tag> for HTML. */
const item = (name: string, text: string): string =>
  `- ${code(name)}: ${text.replace(/(`.*?`)|</g, (_, span) => span ?? "\\<")}`;

function commands(): string[] {
  const program = defineProgram();
  const help = program.createHelp();
  const lineOf = (option: Option): string => item(option.flags, help.optionDescription(option));
  const all = program.commands.flatMap(({ options }) => options);
  const uses = (option: Option): number => all.filter((other) => lineOf(other) === lineOf(option)).length;
  // Where a flag has several meanings, the commonest comes last, and so is the shared one.
  const repeated = all.filter((option) => uses(option) > 1).sort((a, b) => uses(a) - uses(b));
  const shared = [...new Map(repeated.map((option) => [option.long, lineOf(option)])).values()].sort();
  const sections = program.commands.flatMap((command) => {
    const names = command.options.filter((option) => shared.includes(lineOf(option))).map(({ long }) => code(long));
    return [
      `### agar ${command.name()}`,
      `${code(help.commandUsage(command))}: ${command.description()}`,
      command.options
        .map(lineOf)
        .filter((line) => !shared.includes(line))
        .join("\n"),
      `[Shared](#shared-flags): ${names.join(", ")}.`,
    ];
  });
  return [...sections, "### Shared flags", shared.join("\n")];
}

/** The keys of the objects that a value may be, or may hold as its entries. */
function keysOf({ properties, anyOf = [], items, additionalProperties }: Schema): Key[] {
  if (properties) return Object.entries(properties) as Key[];
  return [...anyOf, items, additionalProperties].flatMap((one) =>
    typeof one === "object" ? keysOf(one as Schema) : [],
  );
}

const keysIn = (schema: z.ZodType): Key[] => keysOf(z.toJSONSchema(schema, { io: "input" }));
const common = { ...stageKeys, ...callKeys };
const kindKeys = ({ schema }: { schema: z.ZodType }): Key[] => keysIn(schema).filter(([name]) => !(name in common));

const SECTIONS: Record<string, Key[]> = {
  "A flavor": keysIn(flavorSchema).filter(([, { description }]) => !description?.startsWith("Written by Agar")),
  "A model": keysIn(modelConfigSchema),
  "Every stage": keysIn(z.object(stageKeys)),
  "Every call to a model": keysIn(z.object(callKeys)),
  ...Object.fromEntries(
    Object.entries(KINDS)
      .reverse()
      .map(([key, kind]) => [`A stage with ${code(key)}`, kindKeys(kind)]),
  ),
  "A rule": keysIn(ruleConfigSchema),
  "A judge": keysIn(judgeConfigSchema),
  "Options of `eval-overlap`": keysIn(similarity.evalOverlapOptions),
  "Options of `near-duplicate`": keysIn(similarity.nearDuplicateOptions),
  "Options of `paraphrase`": keysIn(similarity.paraphraseOptions),
  "A measure": keysIn(measureSchema),
  "A phase of training": keysIn(phaseSchema),
  "A mix file": keysIn(planSchema),
};

const listed = new Set(Object.values(SECTIONS).flatMap((keys) => keys.map((key) => JSON.stringify(key))));

/** Inner keys follow under a dotted name, unless they have a section of their own or need no explanation. */
function keyLines([name, schema]: Key): string[] {
  const inner = keysOf(schema).filter((key) => !listed.has(JSON.stringify(key)));
  const plain = inner.filter(([, { description }]) => !description).map(([key]) => code(key));
  const notes = [
    schema.description,
    schema.enum && `One of ${schema.enum.map(code).join(", ")}.`,
    plain.length > 0 && `Keys: ${[...new Set(plain)].join(", ")}.`,
    !["undefined", "object"].includes(typeof schema.default) && `Default: ${code(schema.default)}.`,
  ].filter(Boolean);
  if (notes.length === 0) throw new Error(`Give the key "${name}" a .describe().`);
  const described = name === "stages" ? [] : inner.filter(([, { description }]) => description);
  return [item(name, notes.join(" ")), ...described.flatMap(([key, value]) => keyLines([`${name}.${key}`, value]))];
}

function providers(): string {
  const rows = Object.keys(SERVICES)
    .filter(isService)
    .map((name) => {
      const { url, urlVariable, priceList, concurrency } = SERVICES[name];
      const model = (grade: string): string => resolveAlias(`${name}/${grade}`).slice(name.length + 1);
      const defaults = ["strong", "cheap"].map((grade) => (model(grade) === grade ? "" : code(model(grade))));
      const key = `${code(variableOf(name, "API_KEY"))}${priceList ? "" : ", optional"}`;
      return [code(name), key, url ? code(url) : `Set ${code(urlVariable)}`, `${concurrency}`, ...defaults];
    });
  const header = ["Provider", "Key", "Default URL", "Calls in flight", "`strong`", "`cheap`"];
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const page = [
  "# Reference",
  "Look up a [flag](#commands), a [key](#keys) or a [provider](#providers). `npm run reference` writes this page from the source.",
  "## Commands",
  ...commands(),
  "## Keys",
  ...Object.entries(SECTIONS).flatMap(([title, keys]) => [`### ${title}`, keys.flatMap(keyLines).join("\n")]),
  "## Providers",
  providers(),
];
console.log(page.filter(Boolean).join("\n\n"));
