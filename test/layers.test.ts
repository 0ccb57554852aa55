import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { flavors } from "agar";
import { expect, test } from "vitest";

const CORE = "packages/core/src";

/** A folder imports only from those before it. */
const LAYERS =
  "base hub record prompt read plan store render model embed call lint kinds flavor stage run check audit export eval annotate draft report trial".split(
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
  expect(cycles.map((cycle) => cycle.join(" > "))).toEqual([]);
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

const NODE = /^node:/;
const OUTSIDE = /^(?!agar|@agar|\.)/;

/** What the source in each folder may import, beside its own files. */
const BORDERS = {
  "packages/cli/src": [/^agar(\/display)?$/, OUTSIDE],
  "packages/core/src": [/^@agar\/(local|report-page)$/, OUTSIDE],
  "packages/local/src": [OUTSIDE],
  "packages/report-page/src": [/^diff$/],
  "packages/simulator/src": [/^@agar\/core\/base\//, OUTSIDE],
  flavors: [/^agar\/kit$/, NODE],
};

function importsIn(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.test|\.test-support)\.ts$/.test(file))
    .map((file) => join(folder, file))
    .flatMap((file) =>
      [
        ...readFileSync(file, "utf8").matchAll(/^(?:import|export) (type )?[^;"]*from "([^"]+)"|import\("([^"]+)"\)/gm),
      ].map(([, type, named, late]) => ({ file, target: named ?? late, loadsAtStart: !type && !late })),
    );
}

test.each(Object.entries(BORDERS))("%s imports only across its borders", (folder, allowed) => {
  const imports = importsIn(folder);
  const isOwn = ({ file, target }) =>
    target[0] === "." && !relative(folder, join(dirname(file), target)).startsWith("..");
  expect(imports.length).toBeGreaterThan(10);
  expect(imports.filter((one) => !isOwn(one) && !allowed.some((pattern) => pattern.test(one.target)))).toEqual([]);
});

test("every package has a border", () => {
  expect(Object.keys(BORDERS)).toEqual(
    expect.arrayContaining(readdirSync("packages").map((name) => `packages/${name}/src`)),
  );
});

test("the CLI loads the library only once a command runs, and core takes only types from the page", () => {
  const early = (folder, name) =>
    importsIn(folder).filter(({ target, loadsAtStart }) => target === name && loadsAtStart);
  expect([...early("packages/cli/src", "agar"), ...early(CORE, "@agar/report-page")]).toEqual([]);
});

test("only their list imports the kinds of stage", () => {
  const kinds = sources
    .filter(({ text }) => text.includes("= defineStageKind("))
    .map(({ file }) => basename(file, ".ts"));
  expect(kinds).toContain("conversation");
  const outside = sources.filter(({ text }) => kinds.some((kind) => text.includes(`/kinds/${kind}.js"`)));
  expect(outside.map(({ file }) => file)).toEqual([]);
});

test("each file that the architecture page names is there", () => {
  const named = readFileSync("docs/architecture.md", "utf8").match(/(?<=`)\w+\/[\w/.-]+\.ts(?=`)/g);
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((file) => !existsSync(join(CORE, file)) && !existsSync(file))).toEqual([]);
});
