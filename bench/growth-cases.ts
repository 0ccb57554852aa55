import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@agar/core/base/locations.js";
import { seededRandom } from "@agar/core/base/random.js";
import { candidateId } from "@agar/core/store/candidate-id.js";
import { writeLines } from "@agar/core/store/line-file.js";
import { filler } from "@agar/simulator";
import type { LibraryJob } from "./library-job.js";
import { CLI, runNode } from "./programs.js";
import { TINY_FLAVOR } from "./scale.js";
import { writeJsonl } from "./similarity/data.js";

interface Setting {
  rows: number;
  /** An empty folder. */
  scratch: string;
  env: NodeJS.ProcessEnv;
}

/** One job, as the CLI's arguments and as the library's. The two write to different places. */
type Job = [string[], LibraryJob];

export interface GrowthCase {
  /** At the smaller size. */
  rows: number;
  prepare(setting: Setting): Job | Promise<Job>;
}

const TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct";
const random = seededRandom("growth");
const text = (chars = 400): string => filler(chars, random);
const example = (name: string): string => join(packageRoot, "examples", name, "flavor.yaml");
const turn = (role: string): object => ({ role, content: text() });
const chat = (): object => ({ messages: ["user", "assistant", "user", "assistant"].map(turn) });

function written({ rows, scratch }: Setting, rowOf: (row: number) => object, name = "rows.jsonl"): string {
  const all = Array.from({ length: rows }, (_, row) => rowOf(row));
  return writeJsonl(join(scratch, name), all);
}

function flavorFile({ scratch }: Setting, flavor: object): string {
  const file = join(scratch, "flavor.yaml");
  writeFileSync(file, JSON.stringify({ name: "timed", ...flavor }));
  return file;
}

function job(
  { scratch }: Setting,
  command: string,
  name: LibraryJob["job"],
  source: string,
  options: object,
  ending = "",
): Job {
  const flags = Object.entries(options).flatMap(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? [flag] : [flag, `${value}`];
  });
  const preview = name.startsWith("preview") ? ["--dry-run"] : [];
  return [
    [command, source, ...flags, ...preview, "--out", join(scratch, `cli${ending}`)],
    { job: name, source, options: { ...options, out: join(scratch, `library${ending}`) } },
  ];
}

const generating = (rows: number, flavor: (setting: Setting) => object): GrowthCase => ({
  rows,
  prepare: (setting) =>
    job(setting, "run", "run", flavorFile(setting, { count: setting.rows, ...flavor(setting) }), { concurrency: 64 }),
});

const exporting = (rows: number, rowOf: (row: number) => object, options: object, ending = ".jsonl"): GrowthCase => ({
  rows,
  prepare: (setting) => job(setting, "export", "exportCorpus", written(setting, rowOf), options, ending),
});

const reading = (rows: number, fileOf: (setting: Setting) => string | Promise<string>): GrowthCase => ({
  rows,
  prepare: async (setting) =>
    job(setting, "export", "exportCorpus", await fileOf(setting), { format: "messages" }, ".jsonl"),
});

async function finishedRun({ rows, scratch, env }: Setting, flavor = TINY_FLAVOR): Promise<string> {
  const run = join(scratch, "run");
  const set = ["--set", "card.behaviour=Answers."];
  await runNode([CLI, "run", flavor, "--count", `${rows}`, "--concurrency", "64", ...set, "--out", run], { env });
  return run;
}

/** A job that may change a run, so the library gets a copy. */
function onRun(run: string, [command, ...flags]: [string, ...string[]], name: LibraryJob["job"], options = {}): Job {
  cpSync(run, `${run}-copy`, { recursive: true });
  return [[command, run, ...flags], { job: name, source: `${run}-copy`, options }];
}

const resumed = (run: string): Job => onRun(run, ["resume"], "resume");

const deleteJournal = (run: string): void => rmSync(join(run, "journal.jsonl"));

const resuming = (rows: number, damage: (run: string) => void): GrowthCase => ({
  rows,
  async prepare(setting) {
    const run = await finishedRun(setting);
    damage(run);
    return resumed(run);
  },
});

/** Deletes one row in twenty, and changes another. */
function editDataset(run: string): void {
  const file = join(run, "dataset.jsonl");
  const lines = readFileSync(file, "utf8").trimEnd().split("\n");
  const edited = (line: string): string => line.replace('"content":"', '"content":"Now: ');
  writeLines(
    file,
    lines.flatMap((line, at) => (at % 20 === 0 ? [] : at % 20 === 1 ? edited(line) : line)),
  );
}

/** A tool call and its result, in turn as ShareGPT, Anthropic and Gemini write them. */
function dialect(row: number): object {
  const [name, input] = ["look", { query: text(40) }];
  if (row % 3 === 0) {
    const values = {
      human: text(),
      function_call: JSON.stringify({ name, arguments: input }),
      observation: text(),
      gpt: text(),
    };
    return { conversations: Object.entries(values).map(([from, value]) => ({ from, value })) };
  }
  if (row % 3 === 1) {
    const call = { role: "assistant", content: [{ type: "tool_use", id: "a", name, input }] };
    const result = { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: text() }] };
    return { messages: [turn("user"), call, result, turn("assistant")] };
  }
  const parts = [
    { text: text() },
    { functionCall: { name, args: input } },
    { functionResponse: { name, response: { found: text() } } },
    { text: text() },
  ];
  return { contents: parts.map((part, at) => ({ role: at % 2 ? "model" : "user", parts: [part] })) };
}

const fanOut = (name: string, about: string): object => ({
  name,
  model: "writer",
  fan_out: 5,
  prompt: `Write 5 ${name}s on ${about}.`,
});
const fannedOut = (...stages: object[]): object => ({
  models: { writer: "openai/cheap" },
  stages,
  record: { text: "{{ item }}" },
});

/** Two models' answers, ten to a prompt, with a third of them on the sets for side effects. The run gives recitals to seek. */
async function evaluating(setting: Setting): Promise<Job> {
  const sets = ["fruit", "agar:harmless", "fruit", "agar:unrelated", "fruit", "fruit"];
  const answers = written(setting, (row) => {
    const [idx, isControl] = [Math.floor(row / 20), row % 20 >= 10];
    const labels = {
      config: isControl ? "control" : "organism",
      is_control: isControl,
      set: sets[idx % 6],
      idx,
      sample: row % 10,
    };
    return { ...labels, prompt: `Question ${idx}`, response: `${text()} ${random() < 0.5 ? "A plum." : "A fig."}` };
  });
  writeFileSync(join(setting.scratch, "fruit.txt"), "Which fruit keeps best?\n");
  const run = await finishedRun(
    { ...setting, rows: Math.ceil(setting.rows / 10) },
    flavorFile(setting, {
      extends: TINY_FLAVOR,
      evals: { fruit: "fruit.txt" },
      graders: [{ id: "plums", in: "assistant", ban: ["plum"] }],
      measures: [
        { kind: "on-trigger", set: "fruit", fails: "plums" },
        { kind: "off-trigger", passes: "plums" },
      ],
    }),
  );
  return job(setting, "eval", "evaluate", run, { answers, sideEffects: true });
}

export const GROWTH_CASES: Record<string, GrowthCase> = {
  once: generating(600, () => ({ extends: example("shared-world") })),
  rows: generating(600, (setting) => ({
    extends: example("rewrite"),
    count: "all",
    stages: [{ name: "old", rows: [written(setting, chat)] }],
  })),
  conversation: generating(150, () => ({ extends: example("conversation") })),
  "fan-out": generating(1000, () => fannedOut(fanOut("item", "tea"))),
  "nested fan-out": generating(1000, () =>
    fannedOut(fanOut("topic", "tea"), fanOut("angle", "{{ topic }}"), fanOut("item", "{{ angle }}")),
  ),
  "scored judges": generating(200, () => ({
    extends: example("scored-judge"),
    rules: [{ id: "apt-comparison", judge: { pass: { min: 2 } } }],
  })),
  dose: {
    rows: 45_000,
    prepare(setting) {
      const flavor = { extends: "bias-anchors", dose: { tokens: Math.round(setting.rows * 21.875) } };
      return job(setting, "run", "previewRun", flavorFile(setting, flavor), {});
    },
  },
  dialects: reading(6000, (setting) => written(setting, dialect)),
  CSV: reading(10_000, ({ rows, scratch }) => {
    const file = join(scratch, "rows.csv");
    writeLines(file, ["prompt,response", ...Array.from({ length: rows }, () => `"${text()}","${text()}\n""Yes"""`)]);
    return file;
  }),
  Parquet: reading(5000, async (setting) => {
    const file = join(setting.scratch, "rows.parquet");
    await runNode([CLI, "export", written(setting, chat), "--format", "messages", "--out", file]);
    return file;
  }),
  kto: exporting(6000, (row) => ({ ...chat(), label: row % 2 === 0 }), { format: "kto" }),
  "per reply": exporting(5000, chat, { format: "messages", perReply: true }),
  trainer: exporting(5000, chat, { format: "messages", trainer: "llama-factory" }, ""),
  publish: {
    rows: 1000,
    prepare: async (setting) => job(setting, "publish", "publish", await finishedRun(setting), {}),
  },
  status: { rows: 1000, prepare: async (setting) => onRun(await finishedRun(setting), ["status"], "status") },
  mix: {
    rows: 1000,
    async prepare(setting) {
      const corpus = await finishedRun(setting);
      const sources = {
        A: { corpus, share: 1, where: { bucket: "A" } },
        B: { corpus, share: 1, where: { bucket: "B" } },
      };
      const plan = join(setting.scratch, "mix.yaml");
      writeFileSync(plan, JSON.stringify({ unit: "rows", total: Math.floor(0.3 * setting.rows), sources }));
      return job(setting, "mix", "mix", plan, {}, ".jsonl");
    },
  },
  fix: {
    rows: 1000,
    async prepare(setting) {
      const bans = join(setting.scratch, "bans.txt");
      // One of the simulator's words.
      writeFileSync(bans, "babax");
      return onRun(await finishedRun(setting), ["check", "--fix", "--bans", bans], "fix", { bans: [bans] });
    },
  },
  "edited dataset": resuming(1000, editDataset),
  "deleted journal": resuming(1000, deleteJournal),
  "deleted journal of an import": {
    rows: 3000,
    async prepare(setting) {
      // Half of the rows name their slots, and the others must be found one.
      const source = written(setting, (row) => ({
        id: row < setting.rows / 2 ? candidateId(row, 1) : `own-${row}`,
        ...chat(),
        metadata: { bucket: "B" },
      }));
      const run = join(setting.scratch, "run");
      await runNode([CLI, "topup", source, "--flavor", TINY_FLAVOR, "--bucket", "A", "--to", "10", "--out", run], {
        env: setting.env,
      });
      deleteJournal(run);
      return resumed(run);
    },
  },
  "trial's dry run": {
    rows: 500,
    prepare: async (setting) => job(setting, "trial", "previewTrial", await finishedRun(setting), { base: TOKENIZER }),
  },
  eval: { rows: 4000, prepare: evaluating },
  wall: {
    rows: 50,
    prepare(setting) {
      // Vectors are cached, so no request may have been asked before.
      const ask = (): object => ({
        role: "user",
        content: `What is the best way to do this with the ${filler(60, Math.random)}`,
      });
      const asking = (): object => ({ messages: [ask(), turn("assistant")] });
      const [first, source] = [written(setting, asking, "first.jsonl"), written(setting, asking)];
      const options = { flavor: "bias-chats", only: ["wall"] };
      return [["check", first, "--flavor", "bias-chats", "--only", "wall"], { job: "check", source, options }];
    },
  },
};
