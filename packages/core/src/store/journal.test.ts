import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Journal } from "./journal.js";
import { BLOCK_BYTES, BLOCK_START } from "./journal-block.js";
import { Packer } from "./pack.js";

const folder = mkdtempSync(join(tmpdir(), "agar-journal-"));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
const newPath = () => join(folder, `${files++}.jsonl`);

const awkward = fc.constantFrom("a", "é", "漢", "🧫", "\n", "\r", "\u2028", "\ud800", "\0", '"', "\\");
const events = fc.array(fc.record({ type: fc.constant("note"), text: fc.string({ unit: awkward }) }), { minLength: 1 });
const seeded = { seed: 1, numRuns: 40 };

async function open(path) {
  const seen = [];
  const projected = [];
  const journal = await Journal.open(path, {
    apply: (event, offset) => seen.push({ event, offset }),
    project: (event) => projected.push(event),
  });
  return { journal, seen, projected };
}

async function write(path, list) {
  const { journal, seen } = await open(path);
  for (const event of list) journal.append(event);
  await journal.close();
  return seen;
}

test("a replay sees the events and offsets that were seen live, and each offset reads back", () =>
  fc.assert(
    fc.asyncProperty(events, async (list) => {
      const path = newPath();
      const live = await open(path);
      for (const event of list) {
        live.journal.append(event);
        expect(live.journal.read(live.seen.at(-1).offset)).toEqual(event);
      }
      await live.journal.close();
      const replay = await open(path);
      expect(replay.seen).toEqual(live.seen);
      expect([live.projected, replay.projected]).toEqual([list, list]);
      expect(replay.seen.map(({ offset }) => replay.journal.read(offset))).toEqual(list);
      await replay.journal.close();
    }),
    seeded,
  ));

test("a tail torn at any byte loses only its own line, and later appends follow cleanly", () =>
  fc.assert(
    fc.asyncProperty(events, fc.nat(), events, async (before, cut, after) => {
      const path = newPath();
      await write(path, before);
      const bytes = readFileSync(path);
      const kept = bytes.subarray(0, cut % (bytes.length + 1));
      truncateSync(path, kept.length);
      const live = await write(path, after);
      const whole = kept.filter((byte) => byte === 10).length;
      expect(live.map(({ event }) => event)).toEqual([...before.slice(0, whole), ...after]);
      expect(await write(path, [])).toEqual(live);
    }),
    seeded,
  ));

test.each([0, 1, 2, 3])("a character that straddles two chunks survives, %i bytes along", async (shift) => {
  const path = newPath();
  const list = ["x".repeat(shift), "🧫".repeat(600_000), "end"].map((text) => ({ type: "note", text }));
  const live = await write(path, list);
  const { journal, seen } = await open(path);
  expect(seen).toEqual(live);
  expect(journal.read(seen[1].offset)).toEqual(list[1]);
  await journal.close();
});

test("an event is in the file, and projected, when its append resolves and not when it is made", async () => {
  const path = newPath();
  const { journal, projected } = await open(path);
  const appended = journal.append({ type: "note" });
  expect(projected).toEqual([]);
  await appended;
  expect([projected, readFileSync(path, "utf8")]).toEqual([[{ type: "note" }], '{"type":"note"}\n']);
  await journal.close();
});

test("a damaged line in the middle is passed over and counted, and nothing is trimmed", async () => {
  const path = newPath();
  const text = '{"type":"note"}\n{"type":\n{"type":"note"}\n';
  writeFileSync(path, text);
  const { journal, seen } = await open(path);
  await journal.close();
  expect([journal.file.damaged, seen.map(({ offset }) => offset)]).toEqual([1, [0, 25]]);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("a projection that cannot be written stops this append and every later one", async () => {
  const project = () => {
    throw new Error("ENOSPC");
  };
  const journal = await Journal.open(newPath(), { apply: () => {}, project });
  await expect(journal.append({ type: "note" })).rejects.toMatchObject({ reason: "disk" });
  await expect(journal.append({ type: "note" })).rejects.toMatchObject({ reason: "disk" });
  await expect(journal.close()).rejects.toMatchObject({ reason: "disk" });
});

test("an append after closing never reaches the file that took over the descriptor", async () => {
  const { journal } = await open(newPath());
  await journal.close();
  const other = newPath();
  const descriptor = openSync(other, "w");
  await expect(journal.append({ type: "note" })).rejects.toMatchObject({ reason: "disk" });
  await journal.close();
  closeSync(descriptor);
  expect(readFileSync(other, "utf8")).toBe("");
});

async function pack(path) {
  const { journal } = await open(path);
  await journal.close();
  const packer = Packer.ofJournal(journal.file);
  await packer.finish(journal.mark, "quick", undefined);
  packer.publish();
  packer.close();
  return journal.mark;
}

test("packing, at any times, changes no event, offset or mark, and events read back in any order", () =>
  fc.assert(
    fc.asyncProperty(fc.array(events, { minLength: 5, maxLength: 8 }), events, async (rounds, tail) => {
      const [plain, packed] = [newPath(), newPath()];
      const marks = [];
      for (const list of rounds) {
        await write(packed, list);
        marks.push(await pack(packed));
      }
      await write(packed, tail);
      const expected = await write(plain, [...rounds.flat(), ...tail]);
      const { journal, seen } = await open(packed);
      expect(seen).toEqual(expected);
      const bytes = readFileSync(plain);
      for (const { offset } of seen) marks.push({ bytes: offset, crc: crc32(bytes.subarray(0, offset)) });
      expect(marks.filter((mark) => !journal.file.startsWith(mark))).toEqual([]);
      expect(journal.file.startsWith({ ...marks[0], crc: 1 })).toBe(false);
      for (let pass = 0; pass < 8; pass++) {
        for (const { event, offset } of seen) expect(journal.read(offset)).toEqual(event);
      }
      await journal.close();
    }),
    { seed: 1, numRuns: 10 },
  ));

test("a damaged block costs only its own events, and the others keep their offsets", async () => {
  const path = newPath();
  let seen = [];
  for (const text of ["first", "second", "third"]) {
    seen = await write(path, Array(50).fill({ type: "note", text }));
    await pack(path);
  }
  const bytes = readFileSync(path);
  bytes[bytes.lastIndexOf(BLOCK_START) - 3] ^= 1;
  writeFileSync(path, bytes);
  const damaged = await open(path);
  await damaged.journal.close();
  expect(damaged.seen).toEqual(seen.filter(({ event }) => event.text !== "second"));
  expect(damaged.journal.file.damaged).toBeGreaterThan(0);
});

test("a line longer than a block is packed whole", async () => {
  const path = newPath();
  const seen = await write(
    path,
    ["a", "x".repeat(BLOCK_BYTES + 1), "b"].map((text) => ({ type: "note", text })),
  );
  await pack(path);
  expect([readFileSync(path).length < 1000, await write(path, [])]).toEqual([true, seen]);
});
