const FIRST_REST_MS = 500;
const LONGEST_REST_MS = 10_000;

interface Member<Server> {
  readonly server: Server;
  inFlight: number;
  /** Zero while the server is well. */
  restMs: number;
  restsUntil: number;
}

/** Sends each call to the least busy server. One that fails is rested, then tried with one call at a time. */
export class ServerPool<Server> {
  readonly #members: Member<Server>[];
  #turn = 0;

  constructor(servers: readonly Server[]) {
    this.#members = servers.map((server) => ({ server, inFlight: 0, restMs: 0, restsUntil: 0 }));
  }

  get anyWell(): boolean {
    return this.#members.some(({ restMs }) => restMs === 0);
  }

  take(): Member<Server> {
    const now = Date.now();
    const usable = this.#members.filter(({ restMs, restsUntil }) => restMs === 0 || restsUntil <= now);
    const choices = usable.length > 0 ? usable : this.#members;
    // Ties go round in turn, so that one call at a time still reaches every server.
    const inTurn = [...choices.slice(this.#turn++ % choices.length), ...choices];
    const chosen = inTurn.reduce((best, member) => (member.inFlight < best.inFlight ? member : best));
    chosen.inFlight++;
    chosen.restsUntil = now + chosen.restMs;
    return chosen;
  }

  release(member: Member<Server>, failed: boolean): void {
    member.inFlight--;
    member.restMs = failed ? Math.min(LONGEST_REST_MS, member.restMs * 2 || FIRST_REST_MS) : 0;
    member.restsUntil = Date.now() + member.restMs;
  }
}
