import { AgarError } from "../base/errors.js";
import type { FlavorEvent } from "./events.js";
import type { Manifest } from "./manifest.js";

// A run's files are read and written under names that its journal and manifest give, and anyone may have written those.

function assertPlain(names: readonly unknown[], config: Record<string, unknown> | undefined): void {
  const outputs = Object.values((config?.outputs ?? {}) as Record<string, { file: string }>);
  const path = [...names, ...outputs.map(({ file }) => file)].find((name) => /[/\\]|^\.\.$/.test(String(name)));
  if (path === undefined) return;
  throw new AgarError("outside-run", {
    problem: `This run names a file outside its own folder, as none that Agar wrote does: ${JSON.stringify(path)}.`,
    fix: "Give the path of its dataset.jsonl in place of the folder.",
  });
}

export function assertEventNames({ folder, stages, config }: FlavorEvent): void {
  assertPlain([folder, ...stages], config);
}

type Names = Pick<Manifest, "stages" | "outputs" | "config"> & { flavor: { folder: string } };

export function assertManifestNames({ flavor, stages = [], outputs = {}, config }: Names): void {
  assertPlain([flavor?.folder, ...stages.map(({ file }) => file), ...Object.keys(outputs)], config);
}
