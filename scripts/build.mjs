import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

const { build } = await import("esbuild").catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  console.error("The dependencies are not installed. Run `npm run setup` first.");
  process.exit(1);
});

const withTypes = process.argv.includes("--types");
if (withTypes) rmSync("dist", { recursive: true, force: true });

const gitSha = spawnSync("git", ["rev-parse", "HEAD"], { encoding: "utf8" }).stdout?.trim() || null;

await build({
  entryPoints: {
    cli: "packages/cli/src/main.ts",
    index: "packages/core/src/index.ts",
    kit: "packages/core/src/kit.ts",
    display: "packages/core/src/display.ts",
    "hidden-keyword": "flavors/hidden-keyword/index.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  define: { AGAR_GIT_SHA: JSON.stringify(gitSha) },
  logLevel: "warning",
});

await build({
  entryPoints: ["packages/report-page/src/main.ts", "packages/report-page/src/style.css"],
  outdir: "dist/report-page",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});

if (withTypes) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
