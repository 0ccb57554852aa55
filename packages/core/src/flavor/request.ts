import { suggest } from "../base/errors.js";
import type { KeyPath } from "../base/validate.js";
import { readText } from "../base/yaml-file.js";
import type { CallConfig, PromptConfig } from "../kinds/call-config.js";
import type { RequestPlan } from "../kinds/step.js";
import { withLastParagraph } from "../model/last-paragraph.js";
import type { ChatMessage, ModelRequest } from "../model/model.js";
import type { ReplyFormat } from "../prompt/reply-format.js";
import { type Scope, Template } from "../prompt/template.js";
import { isRow } from "../record/values.js";
import { invalidFlavor } from "./invalid-flavor.js";
import { BASE_ROLE } from "./overrides.js";
import { type FlavorParts, modelAxisOf } from "./parts.js";
import { inlineTemplate } from "./tree.js";

interface Wording {
  template: Template;
  /** Its start that is the same for every row. */
  constant(scope: Scope): { text: string; whole: boolean };
}

interface Turn {
  role: ChatMessage["role"];
  by?: string;
  wordings: Wording[];
  pick(scope: Scope): Wording;
}

function compileWording(source: FlavorParts, text: string, path: KeyPath): Wording {
  const at = source.locate(path);
  const file = /^[^\s{]+\.[a-z]\w*$/i.test(text) ? source.files.resolve(text, at) : undefined;
  const template = file ? new Template(readText(file), { file, line: 1 }) : inlineTemplate(text, at);
  const shared = template.reads.filter((read) => source.config.stages.some(({ name, once }) => once && name === read));
  let known = { constants: source.vars, start: template.constantStart(source.vars) };
  function constant(scope: Scope): ReturnType<Wording["constant"]> {
    if (shared.some((name) => known.constants[name] !== scope[name])) {
      const constants = { ...source.vars, ...Object.fromEntries(shared.map((name) => [name, scope[name]])) };
      known = { constants, start: template.constantStart(constants) };
    }
    return known.start;
  }
  return { template, constant };
}

function compileTurn(source: FlavorParts, role: Turn["role"], prompt: PromptConfig, path: KeyPath): Turn {
  if (typeof prompt === "string") {
    const wording = compileWording(source, prompt, path);
    return { role, wordings: [wording], pick: () => wording };
  }
  const { by, cases } = prompt;
  const at = (...keys: KeyPath): string => source.locate([...path, ...keys]);
  const declared = source.mix.declared.get(by)?.map(String);
  if (!declared)
    throw invalidFlavor(at("by"), `There is no axis "${by}".`, suggest(by, [...source.mix.declared.keys()]));
  const wordings = new Map(
    Object.entries(cases).map(([value, text]) => {
      if (declared.includes(value)) return [value, compileWording(source, text, [...path, "cases", value])];
      throw invalidFlavor(at("cases", value), `There is no ${by} "${value}".`, suggest(value, declared));
    }),
  );
  return {
    role,
    by,
    wordings: [...wordings.values()],
    pick(scope) {
      const value = String(isRow(scope[by]) ? scope[by].id : scope[by]);
      const wording = wordings.get(value);
      if (wording) return wording;
      throw invalidFlavor(at("cases"), `There is no prompt for ${by} "${value}".`, "Add a case for it.");
    },
  };
}

export function compileRequest(
  source: FlavorParts,
  config: CallConfig,
  path: KeyPath,
  format: ReplyFormat,
  continues = false,
): RequestPlan {
  const { model: role, system, messages = [], prompt } = config;
  const roles = [...Object.keys(source.config.models), BASE_ROLE];
  if (!roles.includes(role)) {
    const fix = role.includes("/") ? "Name the model under `models`, and give its role here." : suggest(role, roles);
    throw invalidFlavor(source.locate([...path, "model"]), `There is no role "${role}" under models.`, fix);
  }
  const turns = [
    ...(system === undefined ? [] : [compileTurn(source, "system", system, [...path, "system"])]),
    ...messages.map((turn, index) =>
      compileTurn(source, turn.role, turn.content, [...path, "messages", index, "content"]),
    ),
    ...(prompt === undefined ? [] : [compileTurn(source, "user", prompt, [...path, "prompt"])]),
  ];
  if (!continues && turns.at(-1)?.role !== "user") {
    throw invalidFlavor(source.locate(path), "The request does not end with a user turn.", "Add a `prompt`.");
  }
  const templates = turns.flatMap(({ wordings }) => wordings.map(({ template }) => template));
  const chosenBy = turns.flatMap(({ by }) => by ?? []);
  const { max_tokens: maxTokens, temperature, top_p: topP, reasoning } = config;
  return {
    role,
    path,
    maxTokens,
    format,
    templates,
    reads: [...new Set([...chosenBy, ...templates.flatMap(({ reads }) => reads), modelAxisOf(role)])],
    variesBy: [...chosenBy, ...templates.flatMap(({ branchesOn }) => branchesOn)],
    render(scope, further = []) {
      const sent: ChatMessage[] = [];
      let stablePrefix: ModelRequest["stablePrefix"];
      let stable = true;
      for (const { role, pick } of turns) {
        const wording = pick(scope);
        const constant = wording.constant(scope);
        const content = constant.whole ? constant.text : wording.template.render(scope);
        if (role === "system" && content === "") continue;
        if (stable && constant.text) stablePrefix = { message: sent.length, length: constant.text.length };
        stable &&= constant.whole;
        sent.push({ role, content });
      }
      const messages = withLastParagraph([...sent, ...further], format.instruction);
      return { messages, maxTokens, temperature, topP, reasoning, schema: format.schema, stablePrefix };
    },
  };
}
