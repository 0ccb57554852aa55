import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ONNX_RUNTIME, TRANSFORMERS } from "@agar/local";
import { expect, onTestFinished, test, vi } from "vitest";
import { inJob } from "../../base/job.js";
import { locateRuntime } from "./runtime.js";

const NAME = "agar-test-runtime";

/** The real npm, and a registry on loopback with one package, whose install script would fail. */
async function setUp(pinned?: string) {
  const root = mkdtempSync(join(tmpdir(), "agar-runtime-"));
  mkdirSync(join(root, "package"));
  const manifest = { name: NAME, version: "1.0.0", scripts: { postinstall: "exit 1" } };
  writeFileSync(join(root, "package/package.json"), JSON.stringify(manifest));
  writeFileSync(join(root, "package/index.js"), "exports.answer = 42;");
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: root });
  const integrity = `sha512-${hash("sha512", pinned ?? tarball, "base64")}`;
  const registry = createServer(({ url, headers }, response) => {
    const dist = { tarball: `http://${headers.host}/${NAME}.tgz` };
    response.end(
      url.endsWith(".tgz") ? tarball : JSON.stringify({ name: NAME, versions: { "1.0.0": { ...manifest, dist } } }),
    );
  });
  await new Promise((done) => registry.listen(0, "127.0.0.1", done));
  vi.stubEnv("AGAR_CACHE", root);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    registry.close();
    rmSync(root, { recursive: true });
  });
  const packages = {
    "": { dependencies: { [NAME]: "1.0.0" } },
    [`node_modules/${NAME}`]: { version: "1.0.0", integrity, hasInstallScript: true },
  };
  const runtime = { ...manifest, downloadMegabytes: 1, lock: { lockfileVersion: 3, packages } };
  const env = {
    npm_config_registry: `http://127.0.0.1:${registry.address().port}`,
    npm_config_cache: join(root, "npm"),
  };
  const notices = [];
  const locate = () => inJob({ env, onNotice: (notice) => notices.push(notice) }, () => locateRuntime(runtime));
  return { locate, notices, registry, cached: () => readdirSync(join(root, "runtimes")) };
}

test("a runtime is fetched once, without its scripts, and then needs no registry", async () => {
  const { locate, notices, registry, cached } = await setUp();
  const [modules, again] = await Promise.all([locate(), locate()]);
  expect(createRequire(modules)(NAME)).toEqual({ answer: 42 });
  registry.close();
  expect([again, await locate()]).toEqual([modules, modules]);
  expect([notices.length, cached().length]).toEqual([1, 1]);
});

test("a package with another hash is refused, and leaves nothing", async () => {
  const { locate, cached } = await setUp("other bytes");
  await expect(locate()).rejects.toMatchObject({
    code: "missing-runtime",
    message: expect.stringContaining("EINTEGRITY"),
  });
  expect(cached()).toEqual([]);
});

test("with no registry in reach, the error says what to install", async () => {
  const { locate, registry } = await setUp();
  registry.close();
  await expect(locate()).rejects.toMatchObject({
    code: "missing-runtime",
    message: expect.stringContaining(`${NAME}@1.0.0`),
  });
});

test.each([ONNX_RUNTIME, TRANSFORMERS])(
  "$name is pinned by hash, at the version that the tests run",
  async (runtime) => {
    const { devDependencies } = JSON.parse(readFileSync("packages/local/package.json", "utf8"));
    const { "": _, ...packages } = runtime.lock.packages;
    expect(runtime.version).toBe(devDependencies[runtime.name]);
    expect(Object.values(packages).filter(({ integrity, resolved }) => !integrity || resolved)).toEqual([]);
    expect(await locateRuntime(runtime)).toBe(join(process.cwd(), "packages/local/node_modules"));
  },
);
