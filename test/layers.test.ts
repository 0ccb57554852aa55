import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { flavors } from "agar";
import { expect, test } from "vitest";

const CORE = "packages/core/src";

/** A folder imports only from those before it. */
const LAYERS =
  "base hub record prompt read plan store model embed call render lint flavor stage run check audit export eval report".split(
    " ",
  );

const sources = readdirSync(CORE, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts") && !/\.test(-support)?\.ts$/.test(file))
  .map((file) => ({ file, text: readFileSync(join(CORE, file), "utf8") }));

test("imports between core's folders run one way", () => {
  const layerOf = (file) => LAYERS.indexOf(file.split(sep)[0]);
  const imports = sources
    .filter(({ file }) => file.includes(sep))
    .flatMap(({ file, text }) =>
      [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, target]) => [
        file,
        relative(CORE, join(CORE, dirname(file), target)),
      ]),
    );
  expect(imports.length).toBeGreaterThan(100);
  // The kit is what a flavor's module is handed, so the loader alone reaches up to it.
  const upward = imports.filter(
    ([file, target]) => target !== "kit.js" && !(layerOf(target) >= 0 && layerOf(target) <= layerOf(file)),
  );
  expect(upward).toEqual([]);
});

test("no file imports itself by way of others, even for a type", () => {
  const files = readdirSync("packages", { recursive: true, encoding: "utf8" })
    .filter((file) => /^[^/]+\/src\/.*(?<!\.test|\.test-support)\.ts$/.test(file.replaceAll(sep, "/")))
    .map((file) => join("packages", file));
  const importsOf = new Map(
    files.map((file) => [
      file,
      [...readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)].map(([, target]) =>
        join(dirname(file), `${target}.ts`),
      ),
    ]),
  );
  const cycles = [];
  const done = new Set();
  function follow(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file]);
    else if (!done.has(file)) {
      for (const target of importsOf.get(file) ?? []) follow(target, [...trail, file]);
      done.add(file);
    }
  }
  for (const file of files) follow(file, []);
  expect(done.size).toBeGreaterThan(100);
  const isInStages = (cycle) => cycle.every((file) => /src.(stage|flavor|kit)\b/.test(file));
  expect(cycles.filter((cycle) => !isInStages(cycle)).map((cycle) => cycle.join(" > "))).toEqual([]);
});

test("only the job's context reads the caller's environment, signal and notices", () => {
  const threaded = /\bonNotice\b(?!")|options\.(env|signal)\b|= process\.env\b/;
  expect(
    sources
      .filter(({ text }) => threaded.test(text))
      .map(({ file }) => file)
      .sort(),
  ).toEqual(["job.ts", "locations.ts", "secrets.ts"].map((file) => join("base", file)));
});

test("core never names a flavor, and never prints", () => {
  const forbidden = new RegExp([...flavors().map(({ name }) => name), "process\\.(stdout|stderr|exit)"].join("|"));
  expect(sources.filter(({ text }) => forbidden.test(text)).map(({ file }) => file)).toEqual([]);
});
