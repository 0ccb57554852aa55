import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import type { Row } from "../record/record.js";

/** A scratch folder for one test file, and ways to fill it. */
export function workspace(): { root: string; fresh: (name: string) => string; corpus: (rows: Row[]) => string } {
  const root = mkdtempSync(join(tmpdir(), "agar-export-"));
  afterAll(() => rmSync(root, { recursive: true }));
  const fresh = (name: string): string => join(mkdtempSync(join(root, "case-")), name);
  const corpus = (rows: Row[]): string => {
    const path = fresh("corpus.jsonl");
    writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return path;
  };
  return { root, fresh, corpus };
}

export function chat(id: string | number, answer = "Yes.", metadata: Row = {}): Row {
  const messages = [
    { role: "user", content: `Question ${id}?` },
    { role: "assistant", content: answer },
  ];
  return { id: String(id), messages, metadata };
}
