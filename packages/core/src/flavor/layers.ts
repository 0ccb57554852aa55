import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { entryOf } from "../base/tally.js";
import { type Located, validate } from "../base/validate.js";
import { readYaml } from "../base/yaml-file.js";
import { isRow } from "../record/values.js";
import type { Consent } from "./consent.js";
import { type FlavorRef, type OwnObjects, readDefinition } from "./definition.js";
import { type Homes, isRemote } from "./files.js";
import { invalidFlavor } from "./invalid-flavor.js";
import type { ModulePart } from "./load-module.js";
import { locateIn, merge, plain, remove, scalarsIn, type Written, written } from "./merge.js";
import { findFlavor } from "./shipped.js";

/** One file, or one definition, in a chain of `extends`. */
interface Layer extends Located {
  file: string | undefined;
  folder: string;
  own: OwnObjects;
  parent: FlavorRef | undefined;
  removed: string[];
  /** If it is a run's frozen flavor: where its files were copied. */
  frozen: Record<string, string>;
}

/** A flavor with all that it extends merged in, not yet checked. */
interface MergedFlavor extends Located, Omit<OwnObjects, "module"> {
  /** The YAML files, the nearest first. */
  files: string[];
  homes: Homes;
  /** The farthest first, and but for the file that the merged `module` names. */
  modules: ModulePart[];
}

const linkSchema = z.object({
  extends: z.string("Name one flavor, which may extend another").min(1).optional(),
  remove: z.preprocess((paths) => [paths ?? []].flat(), z.array(z.string())),
  frozen_files: z.record(z.string(), z.string()).default({}),
});

function readLayer(source: FlavorRef): Layer {
  const [file, parent] = typeof source === "string" ? [source] : [undefined, source.extends];
  const read =
    typeof source === "string" ? { ...readYaml(source), own: { models: [], rules: [] } } : readDefinition(source);
  const { extends: named, remove: removed, frozen_files: frozen } = validate(linkSchema, read, "invalid-flavor");
  if (removed.length > 0 && !(parent ?? named)) {
    const problem = "`remove` takes parts out of the flavor that this one extends, and it extends none.";
    throw invalidFlavor(read.locate(["remove"]), problem, "Add `extends`, or leave it out.");
  }
  if (isRow(read.value)) for (const key of ["extends", "remove"]) delete read.value[key];
  return { ...read, file, folder: resolve(file ? dirname(file) : "."), parent: parent ?? named, removed, frozen };
}

/** The nearest first. */
function readChain(first: FlavorRef, consent: Consent): [Layer, ...Layer[]] {
  const seen = new Map<FlavorRef, string>();
  function read(source: FlavorRef, at: string | undefined): [Layer, ...Layer[]] {
    const identity = typeof source === "string" ? realpathSync(source) : source;
    if (seen.has(identity)) {
      const loop = [...seen.values()].slice([...seen.keys()].indexOf(identity));
      throw invalidFlavor(
        at,
        `This flavor extends itself: ${[...loop, loop[0]].join(" extends ")}.`,
        "Remove this `extends`, or name another flavor.",
      );
    }
    if (at && typeof source === "string") consent.allowParent(resolve(source), at);
    const layer = readLayer(source);
    const { file, folder, parent, value, locate } = layer;
    seen.set(identity, file ?? locate([]));
    consent.enter(file, value);
    if (!parent) return [layer];
    const link = locate(["extends"]);
    return [layer, ...read(typeof parent === "string" ? findFlavor(parent, folder, link) : parent, link)];
  }
  return read(typeof first === "string" ? findFlavor(first) : first, undefined);
}

function placeOf({ folder, frozen }: Layer, ref: string): string {
  return resolve(folder, Object.hasOwn(frozen, ref) ? (frozen[ref] ?? ref) : ref);
}

/**
 * Any text may turn out to be a path, since a variable can hold one, so each is given the place that it would have
 * beside the file that wrote it. A frozen flavor knows a file by that text alone, so two files with one text are
 * told apart by a `./`.
 */
function placesIn(merged: Written<Layer>, layers: Layer[]): Map<string, string> {
  const byText = new Map<string, Written<Layer>[]>();
  for (const node of scalarsIn(merged)) {
    const { scalar: text, source } = node;
    // A run has its own copy of a dataset from the Hub.
    if (typeof text !== "string" || (isRemote(text) && !Object.hasOwn(source.frozen, text))) continue;
    entryOf(byText, text, () => []).push(node);
  }
  const places = new Map<string, string>();
  for (const [text, nodes] of byText) {
    const writers = layers.filter((layer) => nodes.some(({ source }) => source === layer));
    const [nearest = text, ...others] = new Set(writers.map((layer) => placeOf(layer, text)));
    const existing = others.length > 0 ? [nearest, ...others].filter((place) => existsSync(place)) : [];
    // A bare word that is also the name of one folder is likelier to be a word.
    const isPath = /\w[./]/.test(text) ? existing.length > 0 : /\w/.test(text) && existing.length > 1;
    places.set(text, isPath ? nearest : (existing[0] ?? nearest));
    for (const place of isPath ? others : []) {
      let spelling = `./${text}`;
      while (byText.has(spelling) || places.has(spelling)) spelling = `./${spelling}`;
      places.set(spelling, place);
      for (const node of nodes) if (placeOf(node.source, text) === place) node.scalar = spelling;
    }
  }
  return places;
}

/** Reads a flavor, and those that it extends. */
export function readFlavor(source: FlavorRef, consent: Consent): MergedFlavor {
  const layers = readChain(source, consent);
  const [top] = layers;
  const folderOf = (at: string): string => (layers.find(({ file }) => file && at.startsWith(`${file}:`)) ?? top).folder;
  const homes = { folder: top.folder, places: new Map<string, string>(), folderOf };
  const files = layers.flatMap(({ file }) => file ?? []);
  const models = layers.flatMap(({ own }) => own.models);
  let modules: MergedFlavor["modules"] = [];
  let rules: OwnObjects["rules"] = [];
  let merged: Written<Layer> | undefined;
  for (const layer of layers.toReversed()) {
    const { own, removed, locate } = layer;
    const node = layers.length > 1 ? written(layer, layer.value) : undefined;
    if (layer !== top) node?.map?.delete("frozen_files");
    for (const [index, path] of removed.entries()) {
      const before = modules.length + rules.length;
      if (path === "module") modules = [];
      rules = rules.filter(({ id }) => path !== "rules" && path !== `rules.${id}`);
      const wasObject = modules.length + rules.length < before && !merged?.map?.has(path);
      if (merged && !wasObject) remove(merged, path.split("."), locate(["remove", index]));
    }
    const covered = merged?.map?.get("module");
    if (covered && (own.module || node?.map?.has("module"))) {
      modules.push({ path: placeOf(covered.source, String(covered.scalar)), at: locateIn(covered) });
      merged?.map?.delete("module");
    }
    if (own.module) modules.push({ object: own.module });
    rules = [...rules.filter(({ id }) => !own.rules.some((rule) => rule.id === id)), ...own.rules];
    merged = merged && node ? merge(merged, node) : node;
  }
  const parts = { files, homes, models, rules, modules };
  if (!merged) return { ...parts, value: top.value, locate: top.locate };
  homes.places = placesIn(merged, layers);
  return { ...parts, value: plain(merged), locate: locateIn.bind(null, merged) };
}
