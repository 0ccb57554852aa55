const START_BYTES = 1 << 16;
export const NEWLINE = 10;

/** Lines on their way to a file. Each is encoded as it comes, which is cheaper than joining them first. */
export class LineBuffer {
  size = 0;
  private bytes = Buffer.allocUnsafe(START_BYTES);

  /** Returns the line's length in bytes, with its newline. */
  add(line: string): number {
    const start = this.size;
    // One UTF-16 unit is at most three bytes.
    const most = start + 3 * line.length + 1;
    if (most > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(most, 2 * this.bytes.length));
      this.bytes.copy(larger, 0, 0, start);
      this.bytes = larger;
    }
    this.size += this.bytes.write(line, start);
    this.bytes[this.size++] = NEWLINE;
    return this.size - start;
  }

  /** Empties the buffer. The bytes are good until the next `add`. */
  take(): Buffer {
    const taken = this.bytes.subarray(0, this.size);
    this.size = 0;
    return taken;
  }
}
