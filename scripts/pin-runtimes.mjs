// Rewrites the lockfiles from which the heavy runtimes are fetched. Run it after changing packages/local/package.json.
import { execSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import local from "../packages/local/package.json" with { type: "json" };

for (const [name, version] of Object.entries(local.devDependencies)) {
  const cwd = mkdtempSync(join(tmpdir(), "agar-pin-"));
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ name: "agar-runtime", dependencies: { [name]: version } }));
  execSync("npm install --package-lock-only --omit-lockfile-registry-resolved --no-audit", { cwd, stdio: "inherit" });
  copyFileSync(join(cwd, "package-lock.json"), `packages/local/src/locks/${basename(name)}.json`);
  rmSync(cwd, { recursive: true });
}
