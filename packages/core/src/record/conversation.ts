import { isDeepStrictEqual } from "node:util";
import type { Member, Part } from "./dialects/dialect.js";
import { itemsOf, type Place } from "./place.js";
import type { CorpusRecord, Message } from "./record.js";
import { isSpeech, roleOf, Turns } from "./turns.js";
import { isRow, unknownShape, unpacked } from "./values.js";

/** The leading member for each part. */
export type Cast = Partial<Record<Part, Member>>;

/** Whether a side of a pair has its own copy of the prompt. */
function isWhole(side: Place | undefined): boolean {
  const role = Array.isArray(side?.value) ? roleOf(side.value[0]) : undefined;
  return role === "system" || role === "user";
}

function listOfTurns({ path, value }: Place): Place {
  const list = unpacked(value);
  if (Array.isArray(list) && list.length > 0 && list.every(isRow)) return { path, value: list };
  throw unknownShape(`"${path}" is not a list of messages.`, 'Write it as JSON: [{"role": "user", "content": "..."}].');
}

/** Earlier turns, as messages or as pairs of a prompt and a reply. */
function readHistory({ path, value }: Place, turns: Turns): boolean {
  const list = { path, value: unpacked(value) };
  if (!Array.isArray(list.value)) return false;
  if (isSpeech(list.value)) turns.add(list, "user");
  else if (!list.value.every(Array.isArray)) return false;
  else {
    for (const pair of itemsOf(list)) {
      for (const [side, said] of itemsOf(pair).entries())
        if (said.value !== null) turns.add(said, side ? "assistant" : "user");
    }
  }
  return true;
}

const unweighted = (message: Message | undefined): object => ({ ...message, weight: undefined });

/** Both sides of a pair may repeat the prompt. Only the turns after the shared ones are the losing reply. */
function readRejected(side: Place, turns: Turns, from: number, record: CorpusRecord): void {
  const loser = new Turns();
  loser.addTranscript(side);
  // A system prompt that was also given as a key is on the winning side once.
  const start = from === 1 && loser.messages[0]?.role === "system" && turns.messages[1]?.role !== "system" ? 0 : from;
  const last = Math.min(loser.messages.length, turns.messages.length - start) - 1;
  let parting = 0;
  while (
    parting < last &&
    isDeepStrictEqual(unweighted(loser.messages[parting]), unweighted(turns.messages[start + parting]))
  )
    parting++;
  for (const field of loser.fields.slice(loser.starts[parting])) turns.fields.push({ ...field, kind: "rejected" });
  for (const other of loser.others) turns.others.push({ ...other, kind: other.kind && "rejected" });
  if (loser.kept) turns.kept = { ...turns.kept, ...loser.kept };
  if (loser.omitted) turns.omitted = [...(turns.omitted ?? []), ...loser.omitted];
  record.rejected = loser.messages.slice(parting);
  record.promptTurns = start + parting;
}

/** The reply, with the calls and the reasoning that a row keeps under keys of their own. */
function readReply({ reasoning, calls, reply }: Cast, turns: Turns, take: (member: Member) => Member): void {
  const said = reply && (typeof reply.value !== "object" || isSpeech(reply.value)) ? reply : undefined;
  const thought = typeof reasoning?.value === "string" ? reasoning : undefined;
  if (typeof said?.value === "object") {
    const [count, start] = [turns.messages.length, turns.fields.length];
    turns.add(take(said), "assistant");
    if (!thought || turns.messages.length !== count + 1 || turns.messages[count]?.role !== "assistant") return;
    turns.think(take(thought));
    turns.putReasoningFirst(start);
    return;
  }
  if (calls && isRow([unpacked(calls.value)].flat()[0])) turns.addCalls(take(calls));
  if (said) turns.addReply(take(said), thought && take(thought));
}

/** Reads the members that make a conversation, and adds each to `used`. */
export function readConversation(cast: Cast, turns: Turns, record: CorpusRecord, used: Member[]): void {
  const take = (member: Member): Member => {
    used.push(member);
    return member;
  };
  const { system, history, chat, prompt, context, reply, chosen, rejected } = cast;
  const { messages } = turns;
  if (system && system.value !== "") turns.add(take(system), "system");
  if (history && !(chat && isSpeech(history.value)) && readHistory(history, turns)) take(history);
  const lead = messages.length;
  if (chosen && isWhole(chosen)) turns.add(take(chosen), "user");
  else if (chat) turns.add(listOfTurns(take(chat)), "user");
  else if (prompt) {
    turns.add(take(prompt), "user");
    if (context && context !== prompt && messages.length > 0) turns.extend(take(context));
  }
  // The same system prompt is often given both as a key and as the first message.
  if (system && messages.length > 1 && isDeepStrictEqual(messages[0], messages[1])) turns.dropFirst();

  const asked = turns.seal();
  // Some pairs keep the chosen exchange under `messages` too.
  const isGiven =
    isWhole(chosen) || (messages.at(-1)?.role === "assistant" && messages.at(-1)?.content === chosen?.value);
  if (chosen) {
    if (!isGiven) turns.addTranscript(take(chosen));
  } else if (messages.at(-1)?.role !== "assistant" || (!chat && isSpeech(reply?.value))) {
    readReply(cast, turns, take);
    if (messages.length > asked) {
      record.promptTurns = asked;
      // A trainer learns from the completion alone. Alpaca's history is trained on.
      if (asked > lead + 1 && !chat && !rejected) {
        for (const turn of messages.slice(lead, asked)) if (turn.role === "assistant") turn.weight ??= 0;
      }
    }
  }
  if (!rejected || (!chosen && (rejected.value === "" || !messages.some(({ role }) => role === "assistant")))) return;
  const afterLastUser = messages.findLastIndex(({ role }) => role === "user") + 1;
  const from = isWhole(rejected) ? lead : chosen && !isGiven ? asked : (record.promptTurns ?? afterLastUser);
  readRejected(take(rejected), turns, from, record);
}
