import type { Anthropic } from "@anthropic-ai/sdk";
import { sum } from "../base/tally.js";
import { earliestCreation, type Intent, notListed } from "./batch-search.js";
import { type BatchResult, type BatchService, ModelError, type ModelReply } from "./model.js";
import type { Outcomes } from "./outcome.js";
import { interpretError } from "./service-error.js";
import type { Wire } from "./wire.js";

/** A result gives its error's type, but not the status that goes with it. */
const STATUSES: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
};

export function anthropicBatch(connect: () => Promise<Anthropic>, wire: Wire, outcomes: Outcomes): BatchService {
  const batches = async (): Promise<Anthropic.Messages.Batches> => (await connect()).messages.batches;

  function read(result: Anthropic.Messages.MessageBatchResult): ModelReply | ModelError {
    if (result.type === "succeeded") return wire.read(result.message);
    if (result.type !== "errored")
      return new ModelError("passing", `The batch did not run this request: ${result.type}.`);
    const { error } = result.error;
    return interpretError(STATUSES[error.type] ?? 500, error);
  }

  async function* resultsOf(job: string): AsyncIterable<BatchResult> {
    try {
      for await (const { custom_id, result } of await (await batches()).results(job)) {
        yield outcomes.result(custom_id, read(result));
      }
    } catch (error) {
      throw outcomes.thrown(error);
    }
  }

  async function holdsOnly(job: string, ids: ReadonlySet<string>): Promise<boolean> {
    for await (const { custom_id } of await (await batches()).results(job)) if (!ids.has(custom_id)) return false;
    return true;
  }

  /** A job has no metadata. Only its results' ids show whose it is, so a running one of the right size may be ours. */
  async function find(intent: Intent): Promise<string | undefined> {
    const ids = new Set(intent.requestIds);
    let undecided = false;
    for await (const job of (await batches()).list({ limit: 100 })) {
      if (Date.parse(job.created_at) < earliestCreation(intent)) break;
      if (sum(Object.values(job.request_counts)) !== ids.size || job.archived_at) continue;
      if (job.processing_status !== "ended") undecided = true;
      else if (await holdsOnly(job.id, ids)) return job.id;
    }
    if (undecided) throw new ModelError("passing", "A batch that may be this run's is still running.", { undecided });
    return notListed(intent);
  }

  return {
    maxRequests: 100_000,
    maxBytes: 256e6,
    sent: (request) => outcomes.settings(wire.write(request, "batch").sent),
    submit: (_intent, requests) =>
      outcomes.guard(async () => {
        const job = await (await batches()).create({
          requests: requests.map(({ id, request }) => ({
            custom_id: id,
            params: wire.write(request, "batch").body as Anthropic.MessageCreateParamsNonStreaming,
          })),
        });
        return job.id;
      }),
    find: (intent) => outcomes.guard(() => find(intent)),
    results: (job) =>
      outcomes.guard(async () =>
        (await (await batches()).retrieve(job)).processing_status === "ended" ? resultsOf(job) : undefined,
      ),
  };
}
