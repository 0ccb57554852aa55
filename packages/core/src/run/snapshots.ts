import { join } from "node:path";
import { entryOf } from "../base/tally.js";
import type { ReplyEvent } from "../call/events.js";
import type { DrawEvent, ValueEvent } from "../store/events.js";
import { LineFile } from "../store/line-file.js";
import type { RejectedLine, SnapshotLine } from "../store/lines.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { RunState } from "../store/run-state.js";
import type { RunJournalEvent } from "./ledgers.js";

export function snapshotLine(
  event: ReplyEvent | DrawEvent | ValueEvent,
  stages: { has(name: string): boolean },
): Omit<SnapshotLine, "flavor_version"> {
  const { stage, bucket } = event;
  if (event.type === "draw") return { id: event.id, bucket, output: event.item.values[stage], from: event.item.from };
  if (event.type === "value")
    return { id: event.id, bucket, attempt: event.attempt, output: event.value, recipe: event.recipe };
  const { owner, row, attempt, model, prompt, reply } = event;
  const { text: output, reasoning, stop, host } = reply;
  return { id: stages.has(stage) ? owner : stage, row, bucket, attempt, output, reasoning, stop, model, host, prompt };
}

/** The stage snapshots and the rejects. They follow from the journal, and are written afresh whenever it is opened. */
export class Snapshots {
  private readonly files = new Map<string, LineFile>();
  private version = 0;
  private published = false;

  constructor(
    private readonly folder: string,
    private readonly state: RunState,
    /** Called with each file just before it takes the place of the one on disk. */
    private readonly makeRoom: (file: LineFile) => void,
  ) {}

  project(event: RunJournalEvent): void {
    switch (event.type) {
      case "flavor":
        this.version = event.version;
        this.file(RUN_FILES.rejected);
        for (const { file } of this.state.stages.values()) this.file(file);
        break;
      case "trace":
        this.fileOf(event.stage).add(JSON.stringify(event.line));
        break;
      case "reply":
      case "draw":
      case "value": {
        const line = Object.assign(snapshotLine(event, this.state.stages), { flavor_version: this.version });
        this.fileOf(event.stage).add(JSON.stringify(line));
        break;
      }
      case "reject":
      case "revoke": {
        const { id, slot, bucket, stage, rule, findings, row, reply } = event;
        const line: RejectedLine = { id, slot, bucket, stage, rule, findings, row, reply };
        this.file(RUN_FILES.rejected).add(JSON.stringify(line));
      }
    }
  }

  /** Puts the rebuilt files in place. From here on they grow where they are. */
  publish(): void {
    for (const file of this.files.values()) this.put(file);
    this.published = true;
  }

  flush(): void {
    for (const file of this.files.values()) file.flush();
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }

  private put(file: LineFile): void {
    this.makeRoom(file);
    file.publish();
  }

  private fileOf(stage: string): LineFile {
    return this.file(this.state.stages.get(stage)?.file ?? RUN_FILES.judgements);
  }

  private file(name: string): LineFile {
    return entryOf(this.files, name, () => {
      const file = new LineFile(join(this.folder, name));
      if (this.published) this.put(file);
      return file;
    });
  }
}
