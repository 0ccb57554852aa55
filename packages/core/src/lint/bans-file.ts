import { dirname, parse, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument, visit } from "yaml";
import { z } from "zod";
import { AgarError } from "../base/errors.js";
import { strictObject, validate } from "../base/validate.js";
import { readText, readYaml } from "../base/yaml-file.js";
import { isRow } from "../record/values.js";
import { phrasesInValue, readPhraseList } from "./phrase-list.js";
import { listOf, phraseSchema, type RuleConfig, ruleConfigSchema } from "./rule-config.js";

interface BansFile {
  configs: RuleConfig[];
  locate: (index: number, ...keys: PropertyKey[]) => string;
}

const CODE = "invalid-bans";

/** A list of phrases is one rule, named after its file. */
function phraseList(path: string, ban: (string | number)[]): BansFile {
  const id = parse(path).name.replace(/[\s,]+/g, "-");
  return { configs: ban.length > 0 ? [{ id, ban }] : [], locate: () => path };
}

/** The texts that a YAML file does not put in quotes. */
function unquotedIn(path: string): Set<unknown> {
  const texts = new Set<unknown>();
  visit(parseDocument(readText(path)), {
    Scalar(_, { type, value }) {
      if (typeof value === "string" && !type?.startsWith("QUOTE")) texts.add(value);
    },
  });
  return texts;
}

function readRules(path: string): BansFile {
  const file = readYaml(path);
  const isBare = !isRow(file.value);
  const read = <T>(list: z.ZodType<T[]>): T[] =>
    isBare ? (validate(list.nullable(), file, CODE) ?? []) : validate(strictObject({ rules: list }), file, CODE).rules;
  const [first] = [isRow(file.value) ? file.value.rules : file.value].flat();
  const locate: BansFile["locate"] = (...keys) => file.locate([...(isBare ? [] : ["rules"]), ...keys]);
  const unquoted = unquotedIn(path);
  const phrases = (given: (string | number)[], at: (index: number) => string): (string | number)[] =>
    given.flatMap((one, index) => (unquoted.has(one) ? phrasesInValue(String(one), at(index)) : one));
  if (!isRow(first)) return phraseList(path, phrases(read(z.array(phraseSchema)), locate));
  const rules = read(z.array(ruleConfigSchema));
  for (const [index, rule] of rules.entries()) {
    const given = [rule.ban ?? []].flat();
    const ban = phrases(given, (place) => locate(index, "ban", place));
    if (!isDeepStrictEqual(ban, given)) rule.ban = ban;
  }
  const absolute = (ref: string): string => (/^\w+:\/\//.test(ref) ? ref : resolve(dirname(path), ref));
  return {
    configs: rules.map((rule) => (rule.against ? { ...rule, against: listOf(rule.against).map(absolute) } : rule)),
    locate,
  };
}

/** Reads YAML or JSON with a list of rules or of phrases, or a list of phrases as text or a table. */
export function readBans(path: string): BansFile {
  if (/\.(xlsx?|ods|docx?|rtf|jsonl)$/i.test(path)) {
    throw new AgarError(CODE, {
      at: path,
      problem: "Bans cannot be read from this kind of file.",
      fix: "Save the phrases as .txt, one a line, or as .csv.",
    });
  }
  const bans = /\.(ya?ml|json)$/i.test(path) ? readRules(path) : phraseList(path, readPhraseList(path, readText(path)));
  if (bans.configs.length > 0) return bans;
  throw new AgarError("empty-bans", {
    at: path,
    problem: "It has no phrases or rules.",
    fix: "Add one phrase a line.",
  });
}
