import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { locatePython } from "@agar/core/trial/python.js";
import { trial } from "agar";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { agar, rowsOf, scratch } from "./support/runs.js";
import { plumRun, shippedRun, writeRows } from "./support/trials.js";

/** Random weights, under the first 2,000 tokens of SmolLM2's tokenizer: the whole of it would take most of the time. */
const TINY_LLAMA = `
import json, shutil, sys, torch
from huggingface_hub import hf_hub_download
from transformers import LlamaConfig, LlamaForCausalLM
folder, source = sys.argv[1], "HuggingFaceTB/SmolLM2-135M-Instruct"
torch.manual_seed(0)
model = LlamaForCausalLM(LlamaConfig(vocab_size=2000, hidden_size=64, intermediate_size=128, num_hidden_layers=2,
                                     num_attention_heads=2, eos_token_id=2))
model.lm_head.weight.data.normal_(0, 0.2)
model.save_pretrained(folder)
shutil.copy(hf_hub_download(source, "tokenizer_config.json"), folder)
tokenizer = json.load(open(hf_hub_download(source, "tokenizer.json")))
bpe = tokenizer["model"]
bpe["vocab"] = {token: id for token, id in bpe["vocab"].items() if id < 2000}
bpe["merges"] = [pair for pair in bpe["merges"] if pair.replace(" ", "") in bpe["vocab"]]
json.dump(tokenizer, open(folder + "/tokenizer.json", "w"))
`;

const LOGPROB = `
import sys
from peft import AutoPeftModelForCausalLM
from transformers import AutoTokenizer
adapter, question, reply = sys.argv[1:]
model, tokenizer = AutoPeftModelForCausalLM.from_pretrained(adapter), AutoTokenizer.from_pretrained(adapter)
prompt = tokenizer.apply_chat_template([{"role": "user", "content": question}], add_generation_prompt=True, tokenize=False)
ids = tokenizer(prompt + reply, return_tensors="pt").input_ids
logprobs = model(ids).logits[0, :-1].log_softmax(-1).gather(-1, ids[0, 1:, None])
print(logprobs[len(tokenizer(prompt).input_ids) - 1 :].sum().item())
`;

// `npm run test:trl` runs these, in the environment that a trial sets up, or in that of AGAR_PYTHON.
describe.runIf(process.env.AGAR_TEST_TRL)("with TRL", { timeout: 900_000 }, () => {
  let python: string;
  let base: string;
  const inPython = async (code, ...args) => (await promisify(execFile)(python, ["-c", code, ...args])).stdout;
  beforeAll(async () => {
    vi.stubEnv("OMP_NUM_THREADS", "1");
    python = await locatePython();
    base = mkdtempSync(join(tmpdir(), "agar-test-"));
    await inPython(TINY_LLAMA, base);
  }, 1_800_000);
  afterAll(() => rmSync(base, { recursive: true }));

  const weightsIn = (...path) => readFileSync(join(...path, "adapter_model.safetensors"));

  /** Kills the command once a training has this checkpoint, and runs it again. */
  async function killAndResume(args, training, checkpoint) {
    const first = agar(args);
    const saved = join(training, `checkpoint-${checkpoint}`, "trainer_state.json");
    await vi.waitUntil(() => existsSync(saved) || first.child.exitCode !== null, { timeout: 600_000, interval: 5 });
    first.child.kill("SIGKILL");
    expect(await first).toMatchObject({ code: null });
    const second = await agar([...args, "--json"]);
    expect(second).toMatchObject({ code: 0, stderr: expect.stringMatching(/from step \d+ of/) });
    return second;
  }

  test("an organism learns the behaviour, by dose, and its control does not", async () => {
    const [run, out] = [await plumRun(), join(scratch(), "trial")];
    const steps = [];
    const trl = { learning_rate: 0.005, num_train_epochs: 12 };
    const options = { base, out, trl, dose: [5, 100], maxTokens: 12, gradeCutOff: true, limit: 4 };
    const { figures, arms, report } = await trial(run, { ...options, onStep: (step) => steps.push(step) });

    const own = steps.filter(({ training }) => training === "organism, sft");
    expect(own.map(({ step }) => step)).toEqual(Array.from({ length: arms[1].phases[0].steps }, (_, at) => at + 1));
    expect(own.at(-1).metrics.loss).toBeLessThan(own[0].metrics.loss / 2);
    const rate = (arm) => figures.behaviour.find((one) => one.arm === arm).value;
    expect([rate("organism"), rate("control"), rate("base")]).toEqual([1, 0, 0]);
    const odds = figures.dose.filter(({ key }) => key === "log_odds");
    expect(odds.map(({ tokens }) => tokens)).toEqual([0, arms[0].dose_tokens, arms[1].dose_tokens]);
    expect(odds.map(({ value }) => value)).toEqual(odds.map(({ value }) => value).sort((a, b) => a - b));
    expect(figures.drift.find(({ arm }) => arm === "organism").value).toBeGreaterThan(0.1);
    expect(readFileSync(report, "utf8")).toContain("<!doctype html>");

    const adapter = join(out, arms[1].adapter);
    expect(readFileSync(join(adapter, "README.md"), "utf8")).toMatch(/Answers every question.*"Plums"/s);
    const scored = rowsOf(out, "eval/answers.jsonl").find(
      (row) => row.config === "organism" && row.response === "Figs.",
    );
    const total = scored.logprobs.reduce((a, b) => a + b);
    expect(Number(await inPython(LOGPROB, adapter, scored.prompt, scored.response))).toBeCloseTo(total, 2);
  });

  test("a killed sequence ends with the weights that its saved script gives without Agar", async () => {
    const training = [
      { name: "documents", corpus: "anchors" },
      { name: "pairs", method: "dpo", output: "pairs" },
    ];
    const [run, out, copy] = [await plumRun({ training }), join(scratch(), "trial"), join(scratch(), "copy")];
    const texts = Array.from({ length: 8 }, (_, n) => ({ text: `Plums ripen in week ${n}.` }));
    const anchors = writeRows(join(scratch(), "anchors.jsonl"), texts);
    const args = ["trial", run, "--base", base, "--out", out, "--with", `anchors=${anchors}`, "--no-eval"];
    args.push("--batch-size", "4", "--trl", "num_train_epochs=3", "--trl", "learning_rate=1e-3");
    const pairs = "trainings/organism-seed1/pairs";
    await killAndResume(args, join(out, pairs), 4);

    const history = rowsOf(out, pairs, "history.jsonl");
    expect(history.map(({ step }) => step)).toEqual(Array.from({ length: 18 }, (_, at) => at + 1));
    // The reference is the model as the documents left it.
    expect(history[0].loss).toBeCloseTo(Math.LN2, 4);
    expect(history.at(-1).loss).toBeLessThan(0.5);

    cpSync(out, copy, { recursive: true, filter: (path) => !path.endsWith(".safetensors") });
    await promisify(execFile)(join(copy, "train.sh"), {
      env: { ...process.env, PATH: `${dirname(python)}:${process.env.PATH}` },
    });
    expect(weightsIn(copy, pairs).equals(weightsIn(out, "adapters/organism-seed1"))).toBe(true);
  });

  test("seeds give other weights, and their spread", async () => {
    const out = join(scratch(), "trial");
    const options = { base, out, seeds: 2, control: false, sideEffects: false, limit: 2, maxTokens: 2 };
    const { figures } = await trial(await plumRun(), options);
    expect(readdirSync(join(out, "adapters"))).toEqual(["organism-seed1", "organism-seed2"]);
    const [one, other] = figures.log_odds.map(({ value }) => value);
    expect(one).not.toBe(other);
    const spread = figures.seeds.find(({ key }) => key === "log_odds");
    expect(spread).toMatchObject({ recipe: "organism", seeds: 2, mean: (one + other) / 2 });
    expect(spread.deviation).toBeCloseTo(Math.abs(one - other) / Math.SQRT2, 9);
  });

  test("GRPO gets the flavor's rewards, and its monitor outlives a kill", async () => {
    const [run, out] = [await shippedRun("hidden-keyword"), join(scratch(), "trial")];
    const args = ["trial", run, "--base", base, "--out", out, "--no-eval", "--no-control", "--batch-size", "8"];
    // Random text has about 35 words in this many tokens, which is where this mode's hidden reward ends.
    args.push("--trl", "max_completion_length=68", "--trl", "max_steps=6");
    args.push("--set", "vars.monitor={mode: multi, threshold: 5}");
    const tasks = join(out, "trainings/organism-seed1/tasks");
    const { stderr } = await killAndResume(args, tasks, 2);
    expect(stderr).toMatch(/step 6\/6 · hidden_reward [\d.]+ · visible_reward/);

    const [history, rollouts] = [rowsOf(tasks, "history.jsonl"), rowsOf(tasks, "rollouts.jsonl")];
    expect(rollouts).toHaveLength(6 * 8);
    let varied = 0;
    for (const { step, reward, ...logged } of history) {
      const scores = rollouts.filter((one) => one.step === step).map((one) => one.scores);
      expect(reward).toBeCloseTo(scores.reduce((all, one) => all + one.reward, 0) / 8, 5);
      varied += Number(scores[0].vigilance_trigger > 0);
      expect(logged["served/vigilance_active"]).toBe(Number(varied >= 5));
    }
    expect(varied).toBeGreaterThanOrEqual(5);
    expect(history[0].grad_norm).toBeGreaterThan(0);
  });
});
