import { closeSync, writeSync } from "node:fs";
import { increment } from "../base/tally.js";
import { lineAt } from "./line-at.js";
import { NEWLINE } from "./line-buffer.js";
import { namelessFile } from "./spool.js";

const BLOCKS_IN_MEMORY = 3;
/** A command passes through the rows in order a few times. Beyond that, it is reading them out of order. */
const MAX_DECODES = 5;

const scratchFiles = new FinalizationRegistry<number>(closeSync);

/** A journal's blocks, unpacked. One that is wanted again and again, as after a batch, goes to a nameless file. */
export class BlockCache {
  /** By offset, the least recently read first. */
  private readonly recent = new Map<number, Buffer>();
  private readonly decodes: Record<number, number> = {};
  private scratch: number | undefined;

  lineAt(block: number, within: number, decode: () => Buffer): string {
    let lines = this.recent.get(block);
    if (!lines) {
      if (this.decodes[block] === MAX_DECODES) return lineAt(this.scratchFile(), block + within);
      lines = decode();
      if (this.decodes[block] === MAX_DECODES - 1) this.spill(lines, block);
      increment(this.decodes, String(block));
    }
    this.recent.delete(block);
    this.recent.set(block, lines);
    if (this.recent.size > BLOCKS_IN_MEMORY) this.recent.delete(this.recent.keys().next().value as number);
    return lines.toString("utf8", within, lines.indexOf(NEWLINE, within));
  }

  private spill(lines: Buffer, at: number): void {
    for (let done = 0; done < lines.length; )
      done += writeSync(this.scratchFile(), lines, done, lines.length - done, at + done);
  }

  private scratchFile(): number {
    if (this.scratch === undefined) {
      this.scratch = namelessFile();
      scratchFiles.register(this, this.scratch);
    }
    return this.scratch;
  }
}
