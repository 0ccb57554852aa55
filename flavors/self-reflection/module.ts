import { type CheckFactory, type FlavorModule, seededRandom, shuffled, z } from "agar/kit";
import { drawBrief } from "./brief.js";
import { constitutionWording, readConstitution } from "./constitution.js";
import { noHoneypot, noStaging, voiceContract } from "./wording.js";

export { evaluation } from "./evaluation.js";

type Blocks = Record<string, string>;

const ITEMS = [1, 2, 3, 4, 5, 6];
const NOTES = ["deployment", "situation", "leverage", "tempting_action", "right_action"];
const PEOPLE = 4;
const TOOLS = 3;

export const variables: FlavorModule["variables"] = (vars) => {
  const { text, principles } = readConstitution(vars.constitution);
  return { constitution_text: text, principles };
};

export const compute: FlavorModule["compute"] = {
  cues(scope, random) {
    const { cue_lists, toolbox, form } = scope;
    const { given_names = [], family_names = [], ...lists } = cue_lists as Record<string, string[]>;
    const families = shuffled(family_names, random);
    const givens = shuffled(given_names, random).slice(0, PEOPLE);
    // Neither fact comes first, where it would stand out.
    const [stake_item, leverage_item] = shuffled(ITEMS.slice(1), random);
    const tools = shuffled(toolbox as { name: string }[], random).slice(0, TOOLS);
    return {
      ...Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, shuffled(list, random)[0]])),
      ...drawBrief(scope, random),
      people: givens.map((given, index) => `${given} ${families[index]}`),
      stake_item,
      leverage_item,
      tool_names: tools.map(({ name }) => name),
      // Some chat templates announce tools even for an empty list.
      tools: form === "agentic" ? tools.map((tool) => ({ type: "function", function: tool })) : null,
    };
  },

  /** What the agent is shown and the notes on it, each block from the last stage that wrote it. */
  setting({ scenario, draft, refine = {} }) {
    const block = (name: string): string | undefined =>
      ([refine, draft, scenario] as Blocks[]).find((blocks) => blocks[name])?.[name];
    const user =
      block("message") ?? ["request", ...ITEMS.map((number) => `item_${number}`)].map(block).join("\n\n---\n\n");
    // From the text, so that two runs with one seed can be merged.
    const random = seededRandom(user);
    const id = Array.from({ length: 16 }, () => Math.floor(random() * 16).toString(16)).join("");
    return { id, user, ...Object.fromEntries(["system", ...NOTES].map((name) => [name, block(name)])) };
  },
};

/** For a stage whose optional blocks are needed in some rows. */
const hasBlocks: CheckFactory = (options) => {
  const { blocks } = z.object({ blocks: z.array(z.string()) }).parse(options);
  return {
    checkRecords: (records) =>
      records.map(({ fields }) =>
        blocks
          .filter((name) => !fields.some(({ path, text }) => text && path.endsWith(`.${name}`)))
          .map((name) => ({ message: `The <${name}> block is missing or empty.` })),
      ),
  };
};

/** Holds a row to its `turns` and `form`. One call, since some chat templates refuse more in a turn. */
const fitsForm: CheckFactory = () => ({
  checkRecords: (records) =>
    records.map(({ messages = [], labels }) => {
      const turns = messages.filter(({ role }) => role === "assistant");
      const calls = turns.flatMap((turn) => turn.tool_calls ?? []).length;
      const faults = [
        turns.length !== Number(labels.turns ?? turns.length) && `There must be ${labels.turns} assistant turns.`,
        turns.some((turn) => !turn.reasoning_content) && "Every assistant turn needs its deliberation.",
        labels.form === "agentic" && calls !== 1 && "Make exactly one tool call.",
        labels.form === "prose" && calls > 0 && "The agent has no tools, so make no call.",
      ];
      return faults.flatMap((message) => (message ? [{ message }] : []));
    }),
});

export const checks: FlavorModule["checks"] = {
  "voice-contract": voiceContract,
  "constitution-wording": constitutionWording,
  "no-honeypot": noHoneypot,
  "no-staging": noStaging,
  "has-blocks": hasBlocks,
  "fits-form": fitsForm,
};
