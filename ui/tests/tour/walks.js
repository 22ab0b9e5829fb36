// Each walk prepares a home of its own, and then goes through its screens.

import * as amendments from "./amendments.js";
import * as cage from "./cage.js";
import * as choosing from "./choosing.js";
import * as documents from "./documents.js";
import * as empty from "./empty.js";
import * as files from "./files.js";
import * as full from "./full.js";
import * as gate from "./gate.js";
import * as handoffs from "./handoffs.js";
import * as backups from "./backups.js";
import * as ledger from "./ledger.js";
import * as motions from "./motions.js";
import * as proof from "./proof.js";
import * as receipts from "./receipts.js";
import * as registers from "./registers.js";
import * as roads from "./roads.js";
import * as routines from "./routines.js";
import * as routing from "./routing.js";
import * as setbacks from "./setbacks.js";
import * as tasks from "./tasks.js";
import * as undo from "./undo.js";
import * as worktrees from "./worktrees.js";

export const WALKS = {
  empty,
  full,
  backups,
  setbacks,
  roads,
  tasks,
  routing,
  worktrees,
  undo,
  ledger,
  motions,
  handoffs,
  amendments,
  routines,
  registers,
  cage,
  receipts,
  documents,
  files,
  proof,
  gate,
  choosing,
};
