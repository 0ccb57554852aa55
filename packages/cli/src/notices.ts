import type { Notice } from "agar";
import colours from "picocolors";
import { printable } from "./output.js";

export function bar(share: number, width = 24): string {
  const filled = Math.round(Math.min(1, share) * width);
  return "█".repeat(filled) + colours.dim("░".repeat(width - filled));
}

const shownQuarters = new Map<string, number>();

/** Writes a notice to stderr. A download is a bar on a terminal, and a line per quarter elsewhere. */
export function printNotice(notice: Notice): void {
  if (notice.type !== "download") {
    const label = notice.type === "warning" ? `${colours.yellow("warning")} ` : "";
    process.stderr.write(`${label}${printable(notice.message)}\n`);
    return;
  }
  const share = notice.loadedBytes / Math.max(1, notice.totalBytes);
  const text = `${printable(notice.name)} ${Math.round(notice.loadedBytes / 1e6)}/${Math.round(notice.totalBytes / 1e6)} MB`;
  if (process.stderr.isTTY) {
    process.stderr.write(`\r\x1b[2K${share < 1 ? `${bar(share)} ${text}` : ""}`);
  } else if (notice.totalBytes >= 5e6 && shownQuarters.get(notice.name) !== Math.floor(share * 4)) {
    shownQuarters.set(notice.name, Math.floor(share * 4));
    process.stderr.write(`downloading ${text}\n`);
  }
}

/** Replaces the line of progress on a terminal. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[2K${text}`);
}

/** Prints a notice in place of the line of progress. */
export function onNotice(notice: Notice): void {
  showStatus("");
  printNotice(notice);
}

export function inform(message: string): void {
  onNotice({ type: "info", message });
}
