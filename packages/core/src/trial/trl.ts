import { join, resolve } from "node:path";
import { stringify } from "yaml";
import { shellWord } from "../base/format.js";
import { stringifyJson } from "../base/json.js";
import { packageRoot } from "../base/locations.js";
import type { Base } from "./base.js";
import type { Training } from "./plan.js";
import { NO_TELEMETRY } from "./python.js";
import type { Settings } from "./settings.js";

export const CONTINUE_SCRIPT = "continue_adapter.py";
export const REWARDS_SCRIPT = "served_rewards.py";
export const CONFIG_FILE = "config.yaml";

const MOST_STEPS_LOST = 50;

/** The flavor whose rewards are served. */
interface RewardSource {
  run: string;
  trust: boolean | undefined;
}

function rewardSettings({ rewards, folder, settings }: Training, { run, trust }: RewardSource): Settings {
  if (!rewards) return {};
  const command = [
    ...[process.execPath, join(packageRoot, "dist/cli.js"), "rewards", resolve(run)],
    ...["--log", `${folder}/rollouts.jsonl`],
    ...(rewards.presets ?? []).flatMap((preset) => ["--preset", preset]),
    ...Object.entries(rewards.set ?? {}).flatMap(([path, value]) => ["--set", `${path}=${stringifyJson(value)}`]),
    ...(trust ? ["--trust"] : []),
  ];
  return {
    reward_funcs: [REWARDS_SCRIPT.replace(/py$/, "reward")],
    env: { AGAR_REWARDS: JSON.stringify(command), AGAR_GROUP_SIZE: settings.num_generations },
  };
}

/** The YAML that TRL's script reads. Its paths start at the trial's folder. */
export function configOf(training: Training, base: Base, fit: Settings, source: RewardSource): string {
  const { folder, portion, seed, steps, settings } = training;
  const config = {
    model_name_or_path: base.files.location,
    model_revision: base.commit,
    datasets: [{ path: "json", data_files: `data/${portion.name}.jsonl` }],
    output_dir: folder,
    seed,
    use_peft: true,
    ...fit,
    logging_steps: 1,
    disable_tqdm: true,
    report_to: "none",
    save_steps: Math.min(MOST_STEPS_LOST, Math.ceil(steps / 10)),
    save_total_limit: 2,
    ...settings,
    ...rewardSettings(training, source),
  };
  return stringify(config, { version: "1.1", lineWidth: 0 });
}

export function commandOf({ phase, folder, previous }: Training, python: string, gpus: number): string[] {
  const launcher = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", `${gpus}`];
  const script = previous ? [CONTINUE_SCRIPT, phase.method, previous.folder] : ["-m", `trl.scripts.${phase.method}`];
  return [python, ...(gpus > 1 ? launcher : []), ...script, "--config", `${folder}/${CONFIG_FILE}`];
}

export function commandLine(training: Training, gpus: number): string {
  return commandOf(training, "python", gpus).map(shellWord).join(" ");
}

export function shellScript(trainings: readonly Training[], gpus: number): string {
  return [
    "#!/bin/sh",
    "# Trains every arm from its start. First: pip install -r requirements.txt",
    "set -e",
    'cd "$(dirname "$0")"',
    ...Object.entries(NO_TELEMETRY).map(([name, value]) => `export ${name}=${value}`),
    ...trainings.map((training) => commandLine(training, gpus)),
    "",
  ].join("\n");
}
