import type { Budget } from "./budget.js";
import type { CallJournal } from "./call.js";
import type { Halt } from "./halt.js";
import type { CallLedger } from "./ledger.js";
import type { Lull } from "./lull.js";

/** What the online and batch paths share. */
export interface CallContext {
  journal: CallJournal;
  ledger: CallLedger;
  budget: Budget;
  halt: Halt;
  lull: Lull;
}
