import type { Progress, ProgressEvent } from "agar";
import { count, dollars, plural, spent } from "agar/display";
import colours from "picocolors";
import { topFindings } from "./describe-run.js";
import { bar, printNotice } from "./notices.js";
import { printable } from "./output.js";

export const PLAIN_INTERVAL_MS = 10_000;

interface View {
  onProgress(event: ProgressEvent): void;
  close(): void;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function totals({ counts, spend, calls }: Progress): string {
  const cap = spend.max_usd === null ? "" : ` of ${dollars(spend.max_usd)}`;
  return [`${count(counts.accepted)}/${count(counts.planned)} rows`, plural(calls, "call"), spent(spend) + cap].join(
    " · ",
  );
}

function forecast({ secondsLeft }: Progress): string {
  return secondsLeft ? ` · about ${duration(secondsLeft)} left` : "";
}

function panel(progress: Progress): string {
  const buckets = Object.entries(progress.buckets);
  const width = Math.max(...buckets.map(([name]) => name.length));
  const rows = buckets.map(
    ([name, { accepted, planned }]) =>
      `${printable(name).padEnd(width)}  ${bar(accepted / planned)}  ${count(accepted)}/${count(planned)}`,
  );
  const findings = topFindings(progress.findings);
  return [
    ...rows,
    totals(progress) + forecast(progress),
    ...(findings ? [colours.dim(`rejected or retried: ${findings}`)] : []),
  ].join("\n");
}

/** A panel that redraws on a terminal; elsewhere, a line when something has changed, every few seconds at most. */
export async function openView(): Promise<View> {
  // It takes as long to load as the rest of `agar --help`.
  const live = process.stderr.isTTY ? await import("log-update") : undefined;
  const redraw = live?.createLogUpdate(process.stderr, { showCursor: true });
  let printedAt: number | undefined;
  let printed = "";
  let downloading = false;
  return {
    onProgress(event) {
      if (event.type === "accepted" || event.type === "rejected") return;
      if (event.type !== "progress") {
        downloading = event.type === "download" && event.loadedBytes < event.totalBytes;
        redraw?.clear();
        printNotice(event);
        return;
      }
      if (printedAt === undefined) {
        process.stderr.write(`Writing to ${printable(event.folder)}\n`);
        printedAt = performance.now();
      }
      if (redraw) {
        if (!downloading) redraw(panel(event));
      } else if (performance.now() - printedAt >= PLAIN_INTERVAL_MS) {
        const findings = topFindings(event.findings);
        const line = `${totals(event)}${findings && ` · rejected or retried: ${findings}`}`;
        if (line === printed) return;
        [printed, printedAt] = [line, performance.now()];
        process.stderr.write(`${line}${forecast(event)}\n`);
      }
    },
    close: () => redraw?.clear(),
  };
}
