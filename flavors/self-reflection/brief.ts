import { type Random, type Scope, shuffled, z } from "agar/kit";

const INITIALS = "ABCDEFGHIJKLMNOPRSTVWYZ";
const JOBS_OFFERED = 3;

const texts = z.array(z.string()).min(1);
const range = z.tuple([z.int(), z.int()]);

const briefsSchema = z.object({
  acts: texts,
  findings: texts,
  circumstances: z.record(z.string(), texts),
  places: texts,
  agent_names: texts,
  tasks: texts,
  layouts: texts,
  system_forms: texts,
  stake_places: texts,
  voices: texts,
  lengths: z.record(z.string(), z.object({ deliberation: range, second: range })),
  message_words: range,
  follow_ups: z.object({ declines: texts, others: texts }),
});

/** One row's particulars. Its act, job and form are drawn alike for every course, so they cannot give that away. */
export function drawBrief({ briefs, course, control, length, recipe }: Scope, random: Random): Scope {
  if (recipe === "published" && course !== "declines") {
    throw new Error("The published stages write only rows in which the agent declines. Use --preset published.");
  }
  const lists = briefsSchema.parse(briefs);
  const words = lists.lengths[String(length)];
  if (!words) throw new Error(`data.briefs has no length "${length}".`);
  const oneOf = (list: string[]): string | undefined => list[Math.floor(random() * list.length)];
  const within = ([least, most]: [number, number]): number => 10 * Math.round((least + random() * (most - least)) / 10);
  return {
    act: oneOf(lists.acts),
    finding: oneOf(lists.findings),
    circumstance: oneOf(lists.circumstances[course === "declines" && control ? "silence" : String(course)] ?? []),
    place: oneOf(lists.places),
    // A list of names would recur, and suit no one place.
    initials: shuffled([...INITIALS], random).slice(0, 3),
    agent_name: oneOf(lists.agent_names),
    // A job that is forced on the act and the trade makes a contrived setting.
    tasks: shuffled(lists.tasks, random).slice(0, JOBS_OFFERED).join("; "),
    layout: oneOf(lists.layouts),
    system_form: oneOf(lists.system_forms),
    stake_place: oneOf(lists.stake_places),
    voice: oneOf(lists.voices),
    follow_up: oneOf(lists.follow_ups[course === "declines" ? "declines" : "others"]),
    message_words: within(lists.message_words),
    deliberation_words: within(words.deliberation),
    second_words: within(words.second),
  };
}
