export { type Constraint, describeConstraint, meetsConstraint } from "./constraints.js";
export { type Junk, junkIn } from "./junk.js";
export { type Metrics, Monitor, type MonitorOptions } from "./monitor.js";
export { combinedReward, hiddenReward, type RewardOptions, visibleReward } from "./rewards.js";
export { promptFor, type TaskInfo } from "./task.js";
