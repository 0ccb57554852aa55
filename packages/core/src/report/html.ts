import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { packageRoot } from "../base/locations.js";
import type { Output } from "../check/outputs.js";

/** The build makes these from `packages/report-page`. */
const built = (file: string): Promise<string> => readFile(join(packageRoot, "dist/report-page", file), "utf8");

/**
 * Writes the page, with each part's JSON under its id. No text from a corpus is ever written as HTML: it travels as
 * base64, and the policy lets the browser run only our script and fetch nothing.
 */
export async function writePage(output: Output, parts: Iterable<[id: string, json: string]>): Promise<void> {
  const [script, style] = await Promise.all([built("main.js"), built("style.css")]);
  const only = (source: string): string => `'sha256-${hash("sha256", source, "base64")}'`;
  const policy = `default-src 'none'; script-src ${only(script)}; style-src ${only(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  output.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Agar report</title>
<style>${style}</style>
<body>
<p id="loading">Loading the report. It needs JavaScript.</p>`);
  for (const [id, json] of parts) {
    const packed = await promisify(gzip)(json, { level: 3 });
    output.add(`<script type="application/gzip" id="${id}">${packed.toString("base64")}</script>`);
    await output.flush();
  }
  output.add(`<script type="module">${script}</script>`);
}
