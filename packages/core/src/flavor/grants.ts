import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sha256 } from "../base/hash.js";
import { currentJob } from "../base/job.js";

/** The code and the servers that this user has used or trusted. They are known by content, so a run can move. */
export class Grants {
  private readonly folder: string;

  constructor() {
    const { env } = currentJob();
    const state = env.XDG_STATE_HOME || (env.HOME ? "" : process.env.XDG_STATE_HOME);
    this.folder = join(state || join(env.HOME || homedir(), ".local", "state"), "agar", "trusted");
  }

  has(content: string): boolean {
    return existsSync(join(this.folder, sha256(content)));
  }

  add(content: string): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.folder, sha256(content)), "");
    } catch {
      // A job goes on with a read-only home. Its user is asked again.
    }
  }
}
