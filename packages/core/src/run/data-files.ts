import { createHash } from "node:crypto";
import { join } from "node:path";
import { increment } from "../base/tally.js";
import type { FlavorConfig } from "../flavor/schema.js";
import { inScope } from "../record/selector.js";
import { recordOf } from "../stage/partial-row.js";
import type { AcceptEvent } from "../store/events.js";
import { hashingStart, hashOf, type Mark } from "../store/file-hash.js";
import { LineFile } from "../store/line-file.js";
import type { Manifest } from "../store/manifest.js";
import { RUN_FILES } from "../store/run-folder.js";

/** How far the data files had got at one moment, by name. */
export type DataMarks = Record<string, { mark: Mark; sha256: string; rows: number; missing: number }>;

function namesIn({ outputs }: FlavorConfig): string[] {
  return [RUN_FILES.dataset, ...Object.values(outputs).map(({ file }) => file)];
}

export function dataStartsWith(folder: string, config: FlavorConfig, marks: DataMarks): boolean {
  return namesIn(config).every(
    (name) => marks[name] && hashOf(join(folder, name), marks[name].mark.bytes) === marks[name].sha256,
  );
}

/** The dataset and the declared outputs, written a row at a time. */
export class DataFiles {
  /** By name. */
  readonly files = new Map<string, LineFile>();
  private readonly missing: Record<string, number> = {};
  private readonly outputs: [string, FlavorConfig["outputs"][string]][];

  /** They begin as the folder's files do, up to `start`, which the caller has checked. */
  constructor(folder: string, config: FlavorConfig, start: DataMarks = {}) {
    this.outputs = Object.entries(config.outputs);
    try {
      for (const name of namesIn(config)) {
        const path = join(folder, name);
        const { mark, rows = 0, missing = 0 } = start[name] ?? {};
        const file = new LineFile(path, (mark && hashingStart(path, mark.bytes)) ?? createHash("sha256"), mark);
        file.lines = rows;
        this.missing[name] = missing;
        this.files.set(name, file);
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  add(row: AcceptEvent): void {
    this.files.get(RUN_FILES.dataset)?.add(row.line);
    for (const [name, output] of this.outputs) {
      const selected = !output.record && inScope(output, recordOf(JSON.parse(row.line), row.labels).labels);
      const line = selected ? row.line : row.outputs?.[name];
      if (line) this.files.get(output.file)?.add(line);
      else if (output.record && row.labels && inScope(output, row.labels)) increment(this.missing, output.file);
    }
  }

  /** Passes each row on, once it has been added. */
  *adding(rows: Iterable<AcceptEvent>): Generator<AcceptEvent> {
    for (const row of rows) {
      this.add(row);
      yield row;
    }
  }

  /** The order in which to write the files, so that no kill leaves a row of the dataset without its other lines. */
  datasetLast(): [string, LineFile][] {
    return [...this.files].reverse();
  }

  marks(): DataMarks {
    const entries = Object.entries(this.flush()).map(([name, { sha256, rows, missing = 0 }]) => [
      name,
      { mark: this.files.get(name)?.mark, sha256, rows, missing },
    ]);
    return Object.fromEntries(entries);
  }

  /** Flushes the files, and describes them. */
  flush(): Manifest["outputs"] {
    for (const [, file] of this.datasetLast()) file.flush();
    return Object.fromEntries(
      [...this.files].map(([name, { lines, digest }]) => [
        name,
        { rows: lines, sha256: digest as string, ...(this.missing[name] && { missing: this.missing[name] }) },
      ]),
    );
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }
}
