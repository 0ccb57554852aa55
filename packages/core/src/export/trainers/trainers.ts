import { AgarError } from "../../base/errors.js";
import { FORMATS, type Format } from "../formats.js";
import { AXOLOTL } from "./axolotl.js";
import { LLAMA_FACTORY, LLAMA_FACTORY_V1 } from "./llama-factory.js";
import { TINKER } from "./tinker.js";
import type { Trainer } from "./trainer.js";
import { ANY_TRAINER, TRL } from "./trl.js";

export const TRAINER_NAMES = ["trl", "axolotl", "llama-factory", "llama-factory-v1", "tinker"] as const;
export type TrainerName = (typeof TRAINER_NAMES)[number];

const TRAINERS: Record<TrainerName, Trainer> = {
  trl: TRL,
  axolotl: AXOLOTL,
  "llama-factory": LLAMA_FACTORY,
  "llama-factory-v1": LLAMA_FACTORY_V1,
  tinker: TINKER,
};

export function trainerFor({ trainer: name, format }: { trainer?: TrainerName; format: Format }): Trainer {
  if (!FORMATS.includes(format)) {
    throw new AgarError("unknown-format", {
      problem: `Unknown format "${format}".`,
      fix: `Use ${FORMATS.join(", ")}.`,
    });
  }
  if (name === undefined) return ANY_TRAINER;
  if (!TRAINER_NAMES.includes(name)) {
    const fix = `Use ${TRAINER_NAMES.join(", ")}.`;
    throw new AgarError("unknown-trainer", { problem: `Unknown trainer "${name}".`, fix });
  }
  const trainer = TRAINERS[name];
  if (trainer.formats.includes(format)) return trainer;
  throw new AgarError("unknown-format", {
    problem: `${trainer.title} has no loader for the ${format} format.`,
    fix: `Use ${trainer.formats.join(", ")}.`,
  });
}
