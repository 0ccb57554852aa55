import { z } from "zod";
import { suggest } from "../base/errors.js";
import { strictObject } from "../base/validate.js";

const className = z.string().regex(/\S/, "Give a name");

const judgeShape = strictObject({
  model: z
    .string()
    .describe("A role. With a list of models, `judge_index` in a row's metadata says which one read it."),
  prompt: z.string().describe("Reads `transcript`, each kind of field by name, the variables and the row's labels."),
  max_tokens: z.int().min(1).optional().describe("The longest reply."),
  temperature: z.number().min(0).optional().describe("As for a stage."),
  reasoning: z.boolean().optional().describe("The model's own thinking."),
  scale: z
    .tuple([z.number(), z.number()], { error: "Give the lowest and the highest score, as [1, 5]" })
    .optional()
    .describe("Asks for a score, from the first number to the second."),
  classes: z
    .array(className, { error: "Give a list of names, and say what each means under `rubric`" })
    .min(2)
    .optional()
    .describe("Asks for one of these."),
  rubric: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .describe("What the scores or the classes mean: a text, or a line for each score, band (`0-20`) or class."),
  pass: z
    .union([strictObject({ min: z.number().optional(), max: z.number().optional() }), className, z.array(className)], {
      error: "Give the scores that pass, as { min: 4 } or { max: 2 }, or the classes that do, as a list",
    })
    .optional()
    .describe(
      "The scores that pass, both ends included, or the classes that do. The judge is not told, so moving this buys no new verdicts.",
    ),
  save_as: z
    .string()
    .regex(/^[a-z]\w*$/i, "Use letters, digits and _, starting with a letter")
    .optional()
    .describe("The key of the row's metadata that gets the score, the class, or whether it passed."),
});

export type JudgeConfig = z.infer<typeof judgeShape>;

type Fault = [path: string[], fix: string];

function* scaleFaults([low, high]: [number, number], { rubric, pass }: JudgeConfig): Generator<Fault> {
  const isOnScale = (score: number): boolean => score >= low && score <= high;
  const outside = `Give a score from ${low} to ${high}`;
  if (low >= high) return yield [["scale"], "Put the lowest score first, as [1, 5]"];
  for (const key of Object.keys(typeof rubric === "object" ? rubric : {})) {
    // A line may be for a band, such as 0-20.
    const scores = /^(-?[\d.]+)(?:\s*(?:[-–]|to)\s*(-?[\d.]+))?$/.exec(key)?.slice(1).filter(Boolean);
    if (!scores?.map(Number).every(isOnScale)) yield [["rubric", key], outside];
  }
  if (pass === undefined) return;
  if (typeof pass === "string" || Array.isArray(pass)) return yield [["pass"], "Give { min: N }, { max: N }, or both"];
  const { min = low, max = high } = pass;
  if (!isOnScale(min)) yield [["pass", "min"], outside];
  else if (!isOnScale(max)) yield [["pass", "max"], outside];
  else if (min > max) yield [["pass"], "Give a min that is no higher than the max"];
  else if (pass.min === undefined && pass.max === undefined) yield [["pass"], "Give a min, a max, or both"];
}

function* classFaults(classes: string[], { rubric, pass }: JudgeConfig): Generator<Fault> {
  if (new Set(classes.map((name) => name.trim().toLowerCase())).size < classes.length) {
    yield [["classes"], "Name each class once, whatever its letter case"];
  }
  const unknown = (name: string): string => `There is no class "${name}". ${suggest(name, classes)}`.replace(/\.$/, "");
  for (const name of Object.keys(typeof rubric === "object" ? rubric : {})) {
    if (!classes.includes(name)) yield [["rubric", name], unknown(name)];
  }
  if (pass === undefined) return;
  const passing = [pass].flat().filter((name) => typeof name === "string");
  if (passing.length === 0) yield [["pass"], "List the classes that pass"];
  for (const name of passing) if (!classes.includes(name)) yield [["pass"], unknown(name)];
}

function* faultsOf(judge: JudgeConfig): Generator<Fault> {
  const { scale, classes } = judge;
  if (scale && classes) return yield [["classes"], "Give `scale` or `classes`, and make the other a second rule"];
  if (scale) yield* scaleFaults(scale, judge);
  else if (classes) yield* classFaults(classes, judge);
  else {
    for (const key of ["rubric", "pass"] as const) {
      if (judge[key] !== undefined) yield [[key], "Add `scale: [1, 5]` or `classes`, or say in the prompt what passes"];
    }
  }
  if (onlyLabels(judge) && !judge.save_as)
    yield [[], "Add `pass` to say what passes, or `save_as` to keep the verdict"];
}

/** A score or a class with no `pass` describes a row, and fails none. */
export function onlyLabels({ scale, classes, pass }: JudgeConfig): boolean {
  return Boolean(scale ?? classes) && pass === undefined;
}

export const judgeConfigSchema = judgeShape.superRefine((judge, context) => {
  for (const [path, message] of faultsOf(judge)) context.addIssue({ code: "custom", path, message });
});
