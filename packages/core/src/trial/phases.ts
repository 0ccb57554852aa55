import { AgarError, suggest } from "../base/errors.js";
import { locateSource } from "../export/source.js";
import type { Flavor } from "../flavor/flavor.js";
import { type PhaseConfig, phaseSchema } from "../flavor/training.js";
import type { TrialOptions } from "./options.js";

/** A phase of the flavor's `training`, with its files found and the caller's settings laid over it. */
export interface Phase extends Pick<PhaseConfig, "name" | "method" | "batch" | "trl"> {
  file: string;
  /** It trains on the run, and so follows the dose. */
  isOwn: boolean;
  beside: { name: string; file: string; share: number }[];
  /** Undefined where the control trains as the organism does. */
  control: { file: string | undefined; set: Record<string, unknown> | undefined } | undefined;
}

const CONTROL_OUTPUT = "control";

function chosen(declared: PhaseConfig[], options: TrialOptions): PhaseConfig[] {
  const names = declared.map(({ name }) => name);
  const stray = options.phases?.find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new AgarError("unknown-phase", {
      at: "--phases",
      problem: `There is no "${stray}".`,
      fix: suggest(stray, names),
    });
  }
  const corpora = declared.flatMap(({ corpus, beside }) => [corpus ?? [], Object.keys(beside)].flat());
  const idle = Object.keys(options.with ?? {}).find((name) => !corpora.includes(name));
  if (idle !== undefined) {
    const problem = `No phase of this flavor's training reads a corpus called "${idle}".`;
    throw new AgarError("idle-flag", { at: "--with", problem, fix: suggest(idle, corpora) });
  }
  return declared.filter(({ name }) => options.phases?.includes(name) ?? true);
}

function assertTrainable({ name, method, beside, control }: PhaseConfig, flavor: Flavor, options: TrialOptions): void {
  const refuse = (problem: string, fix: string): never => {
    throw new AgarError("invalid-training", { at: `phase ${name}`, problem, fix });
  };
  if (method !== "sft" && options.chatTemplate !== undefined) {
    refuse(
      `In ${method.toUpperCase()}, TRL renders with the model's own template.`,
      "Put the template in a copy of the model's folder, as chat_template.jinja, and leave out --chat-template.",
    );
  }
  if (method !== "grpo") {
    if (control?.set) refuse("Only rewards follow a control's settings.", "Name an output under `control`.");
  } else if (!flavor.module.rewards) {
    refuse("GRPO needs rewards, and the flavor's module has none.", "Export `rewards` from the module.");
  } else if (Object.keys(beside).length > 0) {
    refuse("The rewards can score only the run's own rows.", "Remove `beside`.");
  }
}

export async function phasesOf(run: string, flavor: Flavor, options: TrialOptions): Promise<Phase[]> {
  const { training = [phaseSchema.parse({ name: "sft" })], outputs } = flavor.config;
  const phases: Phase[] = [];
  for (const config of chosen(training, options)) {
    assertTrainable(config, flavor, options);
    const { name, method, corpus, output } = config;
    const fileOf = (path: string, output?: string): Promise<string> =>
      locateSource(path, { partial: options.partial, output }, method === "dpo");
    const given = (corpus: string, otherwise: string): string => {
      const path = options.with?.[corpus];
      if (path !== undefined) return path;
      const fix = `Name a run or a file: --with ${corpus}=PATH. ${otherwise}`;
      throw new AgarError("missing-corpus", { at: `phase ${name}`, problem: `It needs the corpus "${corpus}".`, fix });
    };
    const path = corpus === undefined ? run : given(corpus, "Or choose the other phases with --phases.");
    const hasOwnControl = method === "sft" && !corpus && !output && CONTROL_OUTPUT in outputs;
    const { control = hasOwnControl ? { output: CONTROL_OUTPUT } : {} } =
      options.control === false ? { control: {} } : config;
    const beside: Phase["beside"] = [];
    for (const [other, share] of Object.entries(config.beside)) {
      const file = await fileOf(given(other, `Or train without it: --set 'training.${name}.beside={}'`));
      beside.push({ name: other, file, share });
    }
    const { output: controlOutput, set }: NonNullable<PhaseConfig["control"]> = control;
    phases.push({
      name,
      method,
      batch: options.batchSize ?? config.batch,
      trl: { ...config.trl, ...options.trl },
      file: await fileOf(path, output),
      isOwn: corpus === undefined,
      beside,
      control: controlOutput || set ? { file: controlOutput && (await fileOf(path, controlOutput)), set } : undefined,
    });
  }
  return phases;
}
