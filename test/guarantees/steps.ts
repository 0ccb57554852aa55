import {
  appendFileSync,
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { damages } from "../support/damage.js";
import { command, noteTerms, type Terms } from "./commands.js";
import { BANNED, ideaIn, RUDE, WORDS } from "./provider.js";
import { linesIn, type Outcome, type Plan, readIfThere, rowsIn, type World } from "./world.js";

/** Undefined if the step cannot be taken now. */
type Step = (world: World) => Promise<Outcome | undefined> | Outcome | undefined;

const FLAVOR = fileURLToPath(new URL("flavor.yaml", import.meta.url));
const KILL_CHANCE = 0.45;
const AMPLE_USD = 5;
const MOST_BANS = 4;
/** Flipped bits are left to test/damage.test.ts: one can turn a charge into a higher one that nothing disproves. */
const LOSSES = damages.filter((harm) => !fc.stringify(harm).startsWith("bit flipped"));

function newPath(world: World, name: string): string {
  return join(world.root, `${world.story.length}-${name}`);
}

function writeOwn(world: World, name: string, text: string): string {
  const path = newPath(world, name);
  writeFileSync(path, text);
  world.ownFiles.set(path, text);
  return path;
}

function capWithRoomFor(world: World, roomUsd: number): number {
  const { usd = 0, unknown_usd = 0 } = world.sight.status?.spend ?? {};
  return Number((usd + unknown_usd + roomUsd).toFixed(4));
}

/** Room for no call, for a row or two, for several, or for all. */
function someCap(world: World): number {
  return capWithRoomFor(world, world.pick([0.001, 0.01, 0.03, 0.06, AMPLE_USD, AMPLE_USD]));
}

async function generate(world: World, job: Outcome["job"], options: object, terms: Terms): Promise<Outcome> {
  const raises = world.random() < (world.sight.status?.stop?.reason === "budget" ? 0.8 : 0.35);
  const cap = raises ? someCap(world) : undefined;
  const outcome = await command(world, job, world.folder, { ...options, maxCost: cap }, KILL_CHANCE);
  noteTerms(world, outcome, { ...terms, cap });
  return outcome;
}

/** Also what a user does again when a kill came before there was a run. */
export async function start(world: World): Promise<Outcome> {
  const third = 2 + world.below(5);
  const options = { out: world.folder, count: 3 * third, seed: world.below(1000), maxCost: someCap(world) };
  world.plans = [{ A: third, B: 2 * third }];
  world.caps = [options.maxCost];
  return command(world, "run", FLAVOR, options, KILL_CHANCE);
}

export async function finish(world: World): Promise<Outcome> {
  const cap = capWithRoomFor(world, AMPLE_USD);
  const outcome = await command(world, "resume", world.folder, { maxCost: cap }, 0);
  noteTerms(world, outcome, { cap });
  return outcome;
}

const resume: Step = (world) => generate(world, "resume", {}, {});

const topUp: Step = (world) => {
  const most = (bucket: string): number => Math.max(...world.plans.map((plan) => plan[bucket]));
  world.toppedUp = true;
  if (world.random() < 0.6) {
    const bucket = world.pick(["A", "B"]);
    const to = most(bucket) - 1 + world.below(6);
    const plan = (old: Plan): Plan => ({ ...old, [bucket]: Math.max(old[bucket], to) });
    return generate(world, "topup", { bucket, to }, { plan });
  }
  // A total at which no bucket is ahead of its share.
  const third = Math.max(most("A"), Math.ceil(most("B") / 2)) + world.below(2);
  return generate(world, "topup", { to: 3 * third }, { plan: () => ({ A: third, B: 2 * third }) });
};

function someRows(world: World) {
  const rows = rowsIn(world.sight.files["dataset.jsonl"]);
  // The last row is the one that a kill makes hardest to tell from a lost one.
  const chosen = [world.pick(rows), world.pick([undefined, world.pick(rows), rows.at(-1)])];
  return rows.filter((row) => chosen.includes(row));
}

const fix: Step = (world) => {
  const mayBan = world.bans.size + world.possibleBans.size < MOST_BANS && world.random() < 0.6;
  const ban = mayBan ? world.pick(WORDS) : undefined;
  const drop = world.random() < 0.5 ? someRows(world).map(({ id }) => id) : [];
  const options = {
    bans: ban && [writeOwn(world, `${ban}.txt`, `${ban}\n`)],
    drop: drop.length > 0 ? writeOwn(world, `${drop.join("+")}.txt`, drop.join("\n")) : undefined,
  };
  return generate(world, "fix", options, { ban, drop });
};

function saveDataset(world: World, lines: string[]): boolean {
  const text = lines.map((line) => `${line}\n`).join("");
  // The docs give these two another meaning: a lost file, and an old copy.
  if (lines.length === 0 || world.oldDatasets.has(text)) return false;
  const path = join(world.folder, "dataset.jsonl");
  writeFileSync(path, text);
  // Nobody saves within one tick of the file system's clock after a kill, but this test could.
  utimesSync(path, new Date(), new Date());
  return true;
}

const change: Step = (world) => {
  const rows = rowsIn(world.sight.files["dataset.jsonl"]);
  const row = world.pick(rows);
  if (!row) return;
  const words = `Edit ${world.story.length}, ${world.pick(["kind", "kind", BANNED, RUDE])}.`;
  const edited = row.line.replace(row.reply, `${row.reply} ${words}`);
  saveDataset(
    world,
    rows.map(({ line }) => (line === row.line ? edited : line)),
  );
  world.edits.add(edited);
  world.story.push(`add "${words}" to ${row.id}`);
  return {};
};

const deleteLines: Step = (world) => {
  const ids = someRows(world).map(({ id }) => id);
  const rows = rowsIn(world.sight.files["dataset.jsonl"]);
  const left = rows.filter(({ id }) => !ids.includes(id));
  const isCutShort = rows.length - left.length > 1 && left.every((row, index) => row === rows[index]);
  const lines = left.map(({ line }) => line);
  if (isCutShort || !saveDataset(world, lines)) return;
  for (const id of ids) world.deleted.add(id);
  world.story.push(`delete the lines of ${ids.join(" and ")}`);
  return {};
};

const damage: Step = (world) => {
  const { files } = world.sight;
  const path = join(world.folder, "journal.jsonl");
  // Before there is a manifest, nothing has been spent and the journal is all that there is of the run.
  if (!existsSync(path) || !files["manifest.json"]) return;
  const [harm] = fc.sample(LOSSES, { seed: world.below(2 ** 30), numRuns: 1 });
  const copies = [...world.oldJournals].filter((copy) => copy !== files["journal.jsonl"]);
  const stale = world.random() < 0.25 ? world.pick(copies) : undefined;
  const bytes = stale === undefined ? harm(readFileSync(path)) : Buffer.from(stale);
  if (bytes) writeFileSync(path, bytes);
  else rmSync(path);
  world.story.push(`journal: ${stale === undefined ? fc.stringify(harm) : `a copy of ${stale.length} bytes`}`);

  // An unfinished row may now be bought again, and so may a verdict whose line is gone.
  const left = new Set(linesIn(bytes?.toString()));
  const intact = linesIn(files["journal.jsonl"]).filter((line) => left.has(line) && /"type":"reply".*JUDGE/.test(line));
  const finished = [...linesIn(files["dataset.jsonl"]), ...linesIn(files["rejected.jsonl"])].map(ideaIn);
  for (const purchase of world.provider.purchases) {
    const { kind, prompt, serial } = purchase;
    const isVerdictKept = (): boolean => intact.some((line) => line.includes(serial));
    purchase.lost ||= kind === "JUDGE" ? !isVerdictKept() : !finished.includes(ideaIn(prompt));
  }
  return {};
};

const move: Step = (world) => {
  const to = newPath(world, "moved run");
  const copies = world.random() < 0.5;
  // Between disks, a move is a copy.
  if (copies) cpSync(world.folder, to, { recursive: true, preserveTimestamps: true });
  else renameSync(world.folder, to);
  rmSync(world.folder, { recursive: true, force: true });
  world.folder = to;
  world.story.push(`move the folder by ${copies ? "copying" : "renaming"}`);
  return {};
};

/** A new path, an earlier output, one that the user has since added to, a file of the user's, or one of the run's. */
function someOutput(world: World): Outcome["output"] {
  const earlier = world.pick(world.outputs);
  const kind = world.pick(["new", "new", "earlier", "earlier", "added to", "own", "run's"]);
  let path = (kind === "earlier" || kind === "added to" ? earlier : undefined) ?? newPath(world, "out.jsonl");
  if (kind === "added to" && earlier) {
    appendFileSync(path, '{"note":"mine"}\n');
    world.story.push(`add a line to ${path}`);
    world.outputs.delete(path);
    world.ownFiles.set(path, readFileSync(path, "utf8"));
  }
  if (kind === "own") path = writeOwn(world, "notes.jsonl", '{"text":"A week of work."}\n');
  if (kind === "run's") path = join(world.folder, world.pick(["dataset.jsonl", "control.jsonl", "rejected.jsonl"]));
  return { path, before: readIfThere(path), isUsers: kind === "run's" || world.ownFiles.has(path) };
}

async function write(world: World, job: Outcome["job"], output: Outcome["output"], options: object): Promise<Outcome> {
  const outcome = await command(world, job, world.folder, options, 0.1);
  if (outcome.result && !output.isUsers) world.outputs.add(output.path);
  return { ...outcome, output };
}

const check: Step = async (world) => {
  const output = someOutput(world);
  const passingBan = world.random() < 0.5 ? world.pick(WORDS) : undefined;
  const bans = passingBan && [writeOwn(world, `${passingBan}.txt`, `${passingBan}\n`)];
  return { ...(await write(world, "check", output, { keep: output.path, bans })), passingBan };
};

const exportRows: Step = async (world) => {
  const output = someOutput(world);
  const partial = world.random() < 0.5;
  return {
    ...(await write(world, "exportCorpus", output, { format: "messages", out: output.path, partial })),
    partial,
  };
};

const STEPS = [resume, resume, resume, topUp, topUp, fix, fix, change, change, deleteLines, deleteLines].concat([
  damage,
  damage,
  damage,
  move,
  check,
  check,
  exportRows,
  exportRows,
]);

export async function anyStep(world: World): Promise<Outcome> {
  for (;;) {
    // A kill leaves the files furthest apart, so that is when damage and edits are hardest to make sense of.
    const wasKilled = world.sight.status.stop?.reason === "interrupted";
    const outcome = await world.pick(wasKilled && world.random() < 0.3 ? [damage, damage, deleteLines] : STEPS)(world);
    if (outcome) return outcome;
  }
}
