import { DIALECTS } from "./dialects/all.js";
import { type Member, PARTS, type Part } from "./dialects/dialect.js";
import type { Row } from "./record.js";
import type { Turns } from "./turns.js";
import { perKey, plainKey } from "./values.js";

/** The top-level keys that hold text in many tools' files. Within a part, the earlier name leads. */
const COMMON: Partial<Record<Part, string[]>> = {
  system: ["system", "system_prompt"],
  history: ["history"],
  chat: ["messages"],
  prompt: ["instruction", "prompt", "question", "query", "problem", "turns", "inputs", "user"],
  context: ["input", "context"],
  reasoning: ["reasoning_content", "reasoning", "thinking"],
  reply:
    "completion response output assistant reply solution answer generation target targets answers responses completions".split(
      " ",
    ),
  chosen: ["chosen"],
  rejected: ["rejected"],
  text: ["text", "content"],
  tools: ["tools"],
};

interface Meaning {
  part: Part;
  rank: number;
}

const MEANINGS = new Map<string, Meaning>(
  [COMMON, ...DIALECTS.map(({ keys = {} }) => keys)]
    .flatMap((keys) => PARTS.flatMap((part) => keys[part]?.map((name) => ({ name, part })) ?? []))
    .map(({ name, part }, rank) => [name, { part, rank }]),
);

export const meaningOf: (key: string) => Meaning | undefined = perKey((key) => MEANINGS.get(plainKey(key)));

const UNWRAPPING = DIALECTS.filter(({ unwrap }) => unwrap);

/** A row's keys, with those inside envelopes brought to the top. */
export function membersIn(row: Row, turns: Turns): Member[] {
  const members: Member[] = [];
  function add(member: Member): void {
    if (typeof member.value === "object" && member.key !== "messages" && member.key !== "metadata") {
      for (const dialect of UNWRAPPING) {
        const inner = dialect.unwrap?.(member, row, turns);
        if (!inner) continue;
        inner.forEach(add);
        return;
      }
    }
    members.push(member);
  }
  for (const key in row) if (row[key] !== undefined) add({ key, path: key, value: row[key] });
  return members;
}
