import { readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { AgarError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { isInside } from "../base/inside.js";
import { readYaml } from "../base/yaml-file.js";
import { readBans } from "../lint/bans-file.js";
import type { ModelConfig } from "../model/model-config.js";
import { isRunFolder } from "../store/run-folder.js";
import { isRemote, resolveRef } from "./files.js";
import { Grants } from "./grants.js";
import { FROZEN_MODULE, moduleCodeOf } from "./module.js";
import { type Overrides, textsIn } from "./overrides.js";
import type { FlavorConfig } from "./schema.js";
import { FLAVOR_FILE, flavors, SHIPPED_FOLDER } from "./shipped.js";

const NEEDS_TRUST = "needs-trust";

/** sha256 of the shipped flavors' modules, as earlier releases froze them. */
const RELEASED_MODULES = [
  "311d413d38556f4c81291b1e2ef07dd1fd980a80b63093c6cd35c0e0729135d2",
  "0f001fb1b8924e81212d0687bbf087e6d2e741b20ea3c4745a856d7fa619db40",
  "326a9a442d85928e283c3a9b83b7a50b26c00d88d6d8bfc39080f2f86d531970",
  "39957047ae3852c17274e429a32e34932363e1d5e96057b645af97e432b2fcc0",
  "97427aba694a68a6b36cc9ebdd53b1ee6560a6c5d103a82947f53a67b53c4aeb",
  "ea27974623882e6411c6d32c05be359c6dd205751c969cbc71a6dea1c1ab9b47",
];

/** The run that a flavor, or part of it, is taken from. */
export interface FromRun {
  run: string;
  /** The user named the flavor's file, and the run only adds its earlier flags. */
  named: boolean;
  /** The job is to generate with the flavor, which is asking to run its module. */
  generates?: boolean;
}

async function isShipped(code: string): Promise<boolean> {
  if (RELEASED_MODULES.includes(sha256(code))) return true;
  for (const { folder } of flavors()) {
    const { module } = readYaml(join(folder, FLAVOR_FILE)).value as Partial<FlavorConfig>;
    if (module && (await moduleCodeOf(join(folder, module))) === code) return true;
  }
  return false;
}

/** The settings that choose where a model's calls go, and which variables go with them. */
function routeOf(config: ModelConfig): [string, unknown][] {
  return Object.entries(config).filter(([key, value]) => value && /^(urls|api_key_env|headers|body)$/.test(key));
}

function grantFor(config: ModelConfig): string {
  return JSON.stringify([config.name.split("/")[0], routeOf(config).sort()]);
}

/**
 * A run folder may be someone else's. Its flavor runs code, reads a file outside it or picks a server only if the user
 * has done the same before, or says so. What the user names or types needs no consent.
 */
export class Consent {
  private readonly runs: string[] = [];
  private readonly grants = new Grants();
  private readonly ownTexts = new Set<string>();
  private readonly ownPaths = new Set<string>();
  private ownFolders: string[] = [];
  /** The user named every flavor that has been entered. */
  private isOwn: boolean;

  constructor(
    private readonly overrides: Overrides,
    private readonly fromRun: FromRun | undefined,
  ) {
    this.isOwn = fromRun?.named !== false;
    if (fromRun) this.guard([fromRun.run]);
  }

  /** Takes in the flavor, and then each that it extends. One in code has no file. */
  enter(file: string | undefined, value: unknown): void {
    const folder = resolve(file ? dirname(file) : ".");
    const places = new Set(file ? [folder, dirname(realpathSync(file))] : []);
    const around = [...places].flatMap((place) => [place, dirname(place)]).filter(isRunFolder);
    this.guard(around);
    this.isOwn &&= around.length === 0;
    if (this.isOwn) this.addOwn([value, this.overrides.set], folder);
    // A run's flavor gets no share in the folder of one that extends it.
    this.ownFolders = this.isOwn ? [...this.ownFolders, ...(file ? [folder] : [])] : [];
  }

  allowParent(path: string, at: string): void {
    if (!this.isOwn) this.allowFile(path, at);
  }

  allowFile(path: string, at: string): void {
    if (this.isGiven(path) || (!isRemote(path) && this.staysInside(path))) return;
    throw this.refusal(at, `read ${isRemote(path) ? path : realpathSync(path)}, which is outside the run folder`);
  }

  async allowCode(path: string, code: string): Promise<void> {
    // A frozen module came out of a run, wherever it lies now.
    const isGiven = path.endsWith(FROZEN_MODULE) ? this.overrides.trust : this.isGiven(path);
    if (isGiven || this.grants.has(code) || this.fromRun?.generates || (await isShipped(code))) return;
    throw this.refusal(path, "run this code, with your rights");
  }

  /** Asked as a model is opened, so that a job that calls none needs no consent. */
  allowModel(config: ModelConfig): void {
    if (this.mayCall(config)) return;
    const route = routeOf(config).map(([key, value]) => `${key} ${JSON.stringify(value)}`);
    throw this.refusal(config.name, `send your keys and text with ${route.join(" and ")}`);
  }

  /** Records what has been allowed, so that the run that it is frozen into needs no consent. */
  remember({ models }: FlavorConfig, code: string | undefined): void {
    if (code !== undefined) this.grants.add(code);
    for (const config of Object.values(models).flat()) {
      if (routeOf(config).length > 0 && this.mayCall(config)) this.grants.add(grantFor(config));
    }
  }

  private get isUnguarded(): boolean {
    return this.runs.length === 0 || this.overrides.trust === true;
  }

  private guard(runs: string[]): void {
    if (this.runs.length === 0 && runs.length > 0) {
      const { set, pools, against, bans = [] } = this.overrides;
      this.addOwn([set, pools, against, bans.map((path) => readBans(path).configs)], ".");
    }
    this.runs.push(...runs);
  }

  private addOwn(value: unknown, folder: string): void {
    for (const text of textsIn(value)) {
      this.ownTexts.add(text);
      this.ownPaths.add(resolveRef(folder, text));
    }
  }

  private isGiven(path: string): boolean {
    return this.isUnguarded || this.ownPaths.has(path);
  }

  private mayCall(config: ModelConfig): boolean {
    const texts = textsIn(routeOf(config).map(([, value]) => value));
    return this.isUnguarded || texts.every((text) => this.ownTexts.has(text)) || this.grants.has(grantFor(config));
  }

  private staysInside(path: string): boolean {
    const within = statSync(path).isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
    return (
      [...this.runs, SHIPPED_FOLDER, ...this.ownFolders].some((folder) =>
        isInside(realpathSync(folder), realpathSync(path)),
      ) &&
      within.every(
        (entry) => !entry.isSymbolicLink() && (!entry.isDirectory() || this.staysInside(join(path, entry.name))),
      )
    );
  }

  private refusal(at: string, deed: string): AgarError {
    return new AgarError(NEEDS_TRUST, {
      at,
      problem: `${this.runs[0] ?? dirname(at)} may come from someone else's run, and its flavor would ${deed}.`,
      fix: `If the run is yours or you trust its author, add --trust.`,
    });
  }
}

/** A job that can do without a run's flavor goes on after such an error. */
export function isOutOfReach(error: unknown): error is AgarError {
  return error instanceof AgarError && [NEEDS_TRUST, "missing-module"].includes(error.code);
}
