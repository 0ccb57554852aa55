import { createReadStream, existsSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { NEWLINE } from "./line-buffer.js";
import { GZIP } from "./run-folder.js";

/** A file's bytes, unzipped if its name says so. Those of a damaged archive end where the damage is found. */
async function* contentOf(path: string): AsyncGenerator<Buffer> {
  if (!existsSync(path)) return;
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  try {
    yield* path.endsWith(GZIP) ? pipeline(file, createGunzip({ chunkSize: 1 << 16 }), () => {}) : file;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
  }
}

/** For files that an editor may have saved: each line that is not blank, without its byte order mark or CR. */
export async function scanSavedLines(paths: string | readonly string[], onLine: (text: string) => void): Promise<void> {
  const take = (text: string): void => {
    if (/\S/.test(text)) onLine(text.slice(text.startsWith("\ufeff") ? 1 : 0, text.endsWith("\r") ? -1 : undefined));
  };
  for (const path of [paths].flat()) {
    let rest: Buffer[] = [];
    for await (const chunk of contentOf(path)) {
      rest.push(chunk);
      if (!chunk.includes(NEWLINE)) continue;
      const bytes = Buffer.concat(rest);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        take(bytes.toString("utf8", start, end));
        start = end + 1;
      }
      rest = [bytes.subarray(start)];
    }
    take(Buffer.concat(rest).toString());
  }
}
