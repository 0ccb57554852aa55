import { AgarError } from "../base/errors.js";
import { currentJob, inform, warn, within } from "../base/job.js";
import type { FlavorRef } from "../flavor/definition.js";
import { isRemote } from "../flavor/files.js";
import type { Flavor } from "../flavor/flavor.js";
import { loadFlavor } from "../flavor/load-flavor.js";
import type { Overrides } from "../flavor/overrides.js";
import { savedConfig } from "../flavor/schema.js";
import { locateFiles } from "../read/locate.js";
import { status } from "./status.js";

/** A run that can do without a download does not wait minutes for a silent Hub. */
const PATIENCE_SECONDS = 10;

function remoteFiles({ files }: Flavor): string[] {
  return [...files.used.values()].filter(isRemote);
}

/** Why the datasets cannot be had, if they cannot. */
async function obstacle(datasets: readonly string[]): Promise<string | undefined> {
  const job = currentJob();
  const brief = (name: string): [string, string] => [
    name,
    `${Math.min(Number(job.env[name]) || PATIENCE_SECONDS, PATIENCE_SECONDS)}`,
  ];
  const env = { ...job.env, ...Object.fromEntries(["HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT"].map(brief)) };
  try {
    for (const dataset of datasets) await within({ ...job, env }, () => locateFiles(dataset));
    return undefined;
  } catch (error) {
    if (error instanceof AgarError && error.code === "hub-unavailable") return error.problems[0]?.problem;
    throw error;
  }
}

/** Other prompts would make the replies that it bought useless. */
async function reusedRunLacks(run: string | undefined, datasets: readonly string[]): Promise<string | undefined> {
  const had = run === undefined ? undefined : savedConfig((await status(run)).manifest).frozen_files;
  return had && !datasets.every((dataset) => dataset in had) ? "The reused run did without it." : undefined;
}

/**
 * Loads a new run's flavor, under its `online_preset` if the datasets that this adds can be had. The run freezes the
 * outcome as it does any preset, so a resume never asks again.
 */
export async function loadForNewRun(source: FlavorRef, options: Overrides & { reuse?: string }): Promise<Flavor> {
  const plain = await loadFlavor(source, options);
  const preset = plain.config.online_preset;
  if (!preset) return plain;
  const online = await loadFlavor(source, { ...options, presets: [preset, ...(options.presets ?? [])] });
  const added = remoteFiles(online).filter((file) => !remoteFiles(plain).includes(file));
  // The caller has chosen the files.
  if (added.length === 0) return plain;
  const reason = (await reusedRunLacks(options.reuse, added)) ?? (await obstacle(added));
  if (reason) warn(`This run will not use ${added.join(" or ")}. ${reason} To insist, add --preset ${preset}.`);
  else
    inform(`Using ${added.join(" and ")}. The data's licence is then ${online.config.card?.licence ?? "not stated"}.`);
  return reason ? plain : online;
}
