// How Agar words figures and errors, for a front end. It loads none of the jobs, so it costs no time at start-up.
export { AgarError, messageOf, Stop } from "./base/errors.js";
export { count, dollars, percent, plural, shellWord, spent } from "./base/format.js";
export { stringifyJson } from "./base/json.js";
export { ranked } from "./base/tally.js";
