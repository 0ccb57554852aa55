import { messageOf } from "../base/errors.js";
import type { Redact } from "../base/secrets.js";
import { entryOf } from "../base/tally.js";
import { orEmpty } from "../record/values.js";
import { adviceFor, type Circumstances } from "./advice.js";
import { type BatchResult, ModelError, type ModelReply } from "./model.js";
import { ConnectionFailure } from "./post.js";
import type { Json } from "./protocol.js";
import { interpretError } from "./service-error.js";

const MAX_MESSAGE_CHARS = 500;
const MAX_SETTINGS = 100;

/** What a failed connection, or either SDK's exception, means. */
export function interpretThrown(thrown: unknown): ModelError | ModelReply {
  if (thrown instanceof ModelError) return thrown;
  const { status, error, headers, cause } = orEmpty(thrown);
  if (typeof status === "number") {
    const said = error ?? messageOf(thrown).replace(`${status} `, "");
    return interpretError(status, said, headers instanceof Headers ? headers : undefined);
  }
  const outcomeUnknown = thrown instanceof ConnectionFailure ? thrown.connected : true;
  const problem = `${outcomeUnknown ? "No reply came" : "Cannot connect"}: ${messageOf(cause ?? thrown)}`;
  return new ModelError("passing", problem, { outcomeUnknown, unreachable: !outcomeUnknown });
}

/** Signs what leaves this folder with its host, and clears it of keys: a server may echo anything that it was sent. */
export class Outcomes {
  readonly #host: string;
  readonly #redact: Redact;
  readonly #circumstances: Circumstances | undefined;
  /** By their JSON. A stage sends the same ones with every call. */
  readonly #settings = new Map<string, Json>();

  constructor(host: string, redact: Redact, circumstances?: Circumstances) {
    this.#host = host;
    this.#redact = redact;
    this.#circumstances = circumstances;
  }

  error(error: ModelError): ModelError {
    const { kind, message, details } = error;
    // Cut after redacting, or half a key could be left.
    const line = this.#redact(String(message)).replace(/[\s\p{Cc}]+/gu, " ");
    const fix = this.#circumstances && adviceFor(error, this.#circumstances);
    return new ModelError(kind, `${this.#host}: ${line.slice(0, MAX_MESSAGE_CHARS).toWellFormed()}`, {
      ...details,
      fix,
    });
  }

  reply(reply: ModelReply, sent?: Json): ModelReply {
    reply.host = reply.host ? this.#redact(reply.host) : this.#host;
    if (sent) reply.sent = this.settings(sent);
    return reply;
  }

  settings(sent: Json): Json {
    const json = JSON.stringify(sent);
    if (this.#settings.size > MAX_SETTINGS) this.#settings.clear();
    return entryOf(this.#settings, json, () =>
      JSON.parse(json, (_, value) => (typeof value === "string" ? this.#redact(value) : value)),
    );
  }

  result(id: string, outcome: ModelReply | ModelError): BatchResult {
    return outcome instanceof ModelError ? { id, error: this.error(outcome) } : { id, reply: this.reply(outcome) };
  }

  /** For the calls of a batch service, where no exception is a reply. */
  thrown(thrown: unknown): ModelError {
    const meaning = interpretThrown(thrown);
    return this.error(meaning instanceof ModelError ? meaning : new ModelError("model", messageOf(thrown)));
  }

  async guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw this.thrown(error);
    }
  }
}
