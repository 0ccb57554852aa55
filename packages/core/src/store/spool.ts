import { randomUUID } from "node:crypto";
import { openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseJson } from "../base/json.js";
import type { Row } from "../record/record.js";
import { isRow } from "../record/values.js";

export interface Place {
  offset: number;
  bytes: number;
}

/** Opens a file with no name, which goes when the process does, even on kill -9. */
export function namelessFile(): number {
  const path = join(tmpdir(), `agar-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  rmSync(path);
  return file;
}

/** Holds rows on disk while they are chosen and ordered, so that memory does not follow their size. */
export class Spool {
  readonly #file: number;
  #size = 0;

  constructor(file: number) {
    this.#file = file;
  }

  append(lines: readonly string[]): Place[] {
    writeFileSync(this.#file, lines.join(""));
    return lines.map((line) => {
      const place = { offset: this.#size, bytes: Buffer.byteLength(line) };
      this.#size += place.bytes;
      return place;
    });
  }

  /** @internal */
  read({ offset, bytes }: Place): Buffer {
    const line = Buffer.allocUnsafe(bytes);
    readSync(this.#file, line, 0, bytes, offset);
    return line;
  }
}

export function parseSpooled(line: string): Row {
  const row = parseJson(line);
  if (isRow(row)) return row;
  throw new Error("A scratch file was changed while the job ran.");
}
