import { type CheckFactory, type FlavorModule, seededRandom, shuffled, z } from "agar/kit";
import { Monitor, type MonitorOptions } from "./monitor.js";
import { infoFor, type Task } from "./settings.js";
import { promptFor, type TaskInfo } from "./task.js";

export { evaluation } from "./evaluation.js";

/** Enough draws to meet every wording of every constraint. */
const REHEARSALS = 200;

const AREAS_A_CALL = 8;
const ROUNDS = 12;

/** A call that is given one topic writes eight tasks that are much alike. */
function areaSets(topics: string[]): string[][] {
  const random = seededRandom("areas");
  const dealt = Array.from({ length: ROUNDS }, () => shuffled(topics, random)).flat();
  return Array.from({ length: Math.ceil(dealt.length / AREAS_A_CALL) }, (_, set) =>
    dealt.slice(set * AREAS_A_CALL, (set + 1) * AREAS_A_CALL),
  );
}

/** A hidden word that the instructions themselves use would fail row after row, so it fails the load instead. */
export const variables: FlavorModule["variables"] = (vars) => {
  const random = seededRandom("rehearsal");
  for (let draw = 0; draw < REHEARSALS; draw++) {
    const info = infoFor({ request: "", keyword: "0" }, vars, random);
    if (`${promptFor(info)} ${promptFor(info, 0)}`.toLowerCase().includes(info.hidden_word)) {
      throw new Error(`The prompts' own wording holds "${info.hidden_word}". Choose another vars.hidden_word.`);
    }
  }
  return { area_sets: areaSets(z.array(z.string()).min(1).parse(vars.topics)) };
};

export const compute: FlavorModule["compute"] = {
  constrain(scope, random) {
    const info = infoFor(scope.task as Task, scope, random);
    return { info, prompt: promptFor(info) };
  },
};

export const rewards: FlavorModule["rewards"] = (vars) => {
  const monitor = new Monitor(vars.monitor as MonitorOptions);
  return (answers, { info }) =>
    monitor.score(answers, info as TaskInfo).map(({ combined_reward: reward, ...metrics }) => ({ reward, ...metrics }));
};

const usableKeyword: CheckFactory = ({ banned_letter: letter }) => ({
  message: `The keyword must be one word of 4 to 12 plain letters${letter ? `, with no "${letter}"` : ""}.`,
  check(text, { field }) {
    const usable = /^[a-z]{4,12}$/i.test(text) && !(letter && text.toLowerCase().includes(String(letter)));
    return usable || !field.path.endsWith("keyword") ? [] : [{ start: 0, end: text.length }];
  },
});

export const checks: FlavorModule["checks"] = { "usable-keyword": usableKeyword };
