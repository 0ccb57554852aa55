import { z } from "zod";
import type { Row } from "../record/record.js";

/** What a model's design puts into a skeleton. All of it is data: none becomes a key, a path or a template. */
export interface Contents {
  /** For the card. */
  summary: string;
  /** The skeleton keeps those that it has a place for. */
  vars: Row;
  /** The rows of each eval set, by the name that the skeleton knows it by. */
  evals: Record<string, Row[]>;
  /** Which of the skeleton's optional parts it needs. */
  parts: Record<string, boolean>;
  /** Changes to the preset `brief`. */
  brief?: Row;
}

/** One kind of flavor that can be drafted. Its prompt and skeleton are under `templates/describe`. */
export interface DraftKind<Design> {
  schema: z.ZodType<Design>;
  /** What is wrong with a design that loading it would not show, in words for its writer. */
  faultsOf(design: Design): Promise<string[]>;
  contentsOf(design: Design): Contents;
}

export const text = z.string().trim().min(1);

/** The least is well under what the prompt asks for, since a miscount is not worth another call. The token cap is the most. */
export function texts(least: number): z.ZodArray<z.ZodString> {
  return z.array(text).min(least);
}

export function repeatsIn(prompts: readonly string[]): string[] {
  const seen = new Set<string>();
  return prompts
    .filter((prompt) => seen.size === seen.add(prompt.toLowerCase()).size)
    .map((prompt) => `"${prompt}" is asked twice. Write another in its place.`);
}
