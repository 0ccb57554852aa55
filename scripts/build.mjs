import { execFileSync, execSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** As the `prepare` script, before a pack or an install from git. */
const withTypes = process.argv.includes("--types");

if (!existsSync("node_modules/esbuild")) {
  if (!withTypes) {
    console.error("The dependencies are not installed. Run `npm run setup` first.");
    process.exit(1);
  }
  // npm packs a fresh clone without installing, and hands down its own flags. Its result goes to stdout.
  const env = { ...process.env, npm_config_global: "false", npm_config_dry_run: "false" };
  execSync("npm run setup -- --filter agar --ignore-scripts", { env, stdio: ["ignore", 2, 2] });
}
const { build } = await import("esbuild");

if (withTypes) rmSync("dist", { recursive: true, force: true });

const gitSha = spawnSync("git", ["rev-parse", "HEAD"], { encoding: "utf8" }).stdout?.trim() || null;
const shared = { bundle: true, format: "esm", metafile: true, logLevel: "warning" };

// Development dependencies are bundled: the providers' SDKs, of whose 60 MB Agar uses 2, and what most commands
// load in many files, which starts much faster so. So does zod, which is installed only for its types.
const { zod: _, ...external } = JSON.parse(readFileSync("package.json", "utf8")).dependencies;

const library = await build({
  ...shared,
  entryPoints: {
    cli: "packages/cli/src/main.ts",
    index: "packages/core/src/index.ts",
    kit: "packages/core/src/kit.ts",
    display: "packages/core/src/display.ts",
    "hidden-keyword": "flavors/hidden-keyword/index.ts",
  },
  outdir: "dist",
  splitting: true,
  platform: "node",
  target: "node20",
  external: Object.keys(external),
  // Bundled CommonJS asks for Node's own modules this way.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  define: { AGAR_GIT_SHA: JSON.stringify(gitSha) },
});

// Imported late, bundled CommonJS has only a default export, which no test of the source would notice.
for (const [file, { imports }] of Object.entries(library.metafile.inputs)) {
  const late = imports.find(
    ({ kind, path }) => kind === "dynamic-import" && library.metafile.inputs[path]?.format === "cjs",
  );
  if (late && file.startsWith("packages/")) throw new Error(`${file} must import ${late.original} at its top.`);
}

const page = await build({
  ...shared,
  entryPoints: ["packages/report-page/src/main.ts", "packages/report-page/src/style.css"],
  outdir: "dist/report-page",
  minify: true,
  target: "es2023",
});

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
    "\n\n",
  );
}

const inputs = Object.keys({ ...library.metafile.inputs, ...page.metafile.inputs });
const bundled = new Set(inputs.flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
writeFileSync("dist/BUNDLED-LICENSES.txt", [...bundled].map(licenceOf).join("\n\n"));

if (withTypes) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
