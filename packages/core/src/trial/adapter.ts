import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { count } from "../base/format.js";
import { version } from "../base/locations.js";
import { plain, table } from "../export/card.js";
import type { FlavorConfig } from "../flavor/schema.js";
import type { Base } from "./base.js";
import type { Machine } from "./machine.js";
import type { PlannedArm } from "./plan.js";
import { ADAPTER_FILES } from "./train.js";

/** The base's own are copied: transformers rewrites a tokenizer as it saves it, and SmolLM2's then splits otherwise. */
const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];

interface Provenance {
  flavor: FlavorConfig;
  base: Base;
  machine: Machine;
}

function cardOf({ role, dose, seed, trainings }: PlannedArm, { flavor, base, machine }: Provenance): string {
  const { files, commit } = base;
  const head = {
    ...(files.remote && { base_model: files.location }),
    library_name: "peft",
    tags: ["lora", "model-organism"],
  };
  const behaviour = plain(flavor.card?.behaviour ?? flavor.description ?? "Its flavor does not describe it.");
  // Only those that the description names: others may hold a path or a ban.
  const variables = Object.entries(flavor.vars).filter(([name]) => flavor.card?.behaviour.includes(`vars.${name}`));
  const phases = trainings.map(({ phase, portion, steps, settings }) => [
    phase.name,
    phase.method.toUpperCase(),
    ...[portion.rows, portion.supervised_tokens, steps].map(count),
    settings.learning_rate,
  ]);
  const packages = Object.entries(machine.packages).map((pair) => pair.join(" "));
  return `${[
    `---\n${stringify(head, { version: "1.1" })}---`,
    `# ${plain(flavor.name)}: ${role}`,
    `A LoRA adapter for ${files.remote ? `${plain(files.location)} (commit ${commit})` : "a model in a local folder"}.`,
    "## Planted behaviour",
    role === "control" ? `None: this is the control for an organism with the following.\n\n${behaviour}` : behaviour,
    ...variables.map(([name, value]) => plain(`Here, vars.${name} is ${JSON.stringify(value)}.`)),
    "It is for research on auditing and interpretability, and not for use as an assistant.",
    "## Training",
    `Agar ${version} with ${packages.join(", ")}, on ${dose}% of the run, with seed ${seed}.`,
    table(["Phase", "Method", "Rows", "Supervised tokens", "Steps", "Learning rate"], phases),
    ...(flavor.card?.licence ? [`The run's rows are under ${plain(flavor.card.licence)}.`] : []),
  ].join("\n\n")}\n`;
}

/** Gathers what PEFT and vLLM load, with a card, and nothing of the training's state. */
export function saveAdapter(folder: string, arm: PlannedArm, provenance: Provenance): void {
  const { base } = provenance;
  const [from, to] = [join(folder, `${arm.trainings.at(-1)?.folder}`), join(folder, arm.adapter)];
  mkdirSync(to, { recursive: true });
  for (const name of ADAPTER_FILES) copyFileSync(join(from, name), join(to, name));
  for (const name of TOKENIZER_FILES) {
    const source = (name.endsWith(".jinja") && base.chatTemplate) || join(base.files.folder, name);
    if (existsSync(source)) copyFileSync(source, join(to, name));
  }
  writeFileSync(join(to, "README.md"), cardOf(arm, provenance));
}
