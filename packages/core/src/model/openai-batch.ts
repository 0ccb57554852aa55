import { Readable } from "node:stream";
import type { OpenAI } from "openai";
import { parseJsonLine, readLines } from "../read/lines.js";
import { BATCH_ENDPOINT, readResultLine, requestLine } from "./batch-lines.js";
import { earliestCreation, notListed } from "./batch-search.js";
import { type BatchResult, type BatchService, ModelError } from "./model.js";
import type { Outcomes } from "./outcome.js";
import type { Json } from "./protocol.js";
import { interpretError } from "./service-error.js";
import type { Wire } from "./wire.js";

const ENDED = ["completed", "failed", "expired", "cancelled"];

/** Why a job was refused whole. Only a full queue or a want of credit can pass. */
function failureOf({ errors }: OpenAI.Batch): ModelError {
  const [error] = errors?.data ?? [];
  const meaning = interpretError(error?.code === "token_limit_exceeded" ? 429 : 400, error);
  const { kind = "model", details = {} } = meaning instanceof ModelError ? meaning : {};
  return new ModelError(
    kind === "request" ? "model" : kind,
    `The batch was refused: ${error?.message ?? "no reason was given."}`,
    details,
  );
}

export function openAiBatch(connect: () => Promise<OpenAI>, wire: Wire, outcomes: Outcomes): BatchService {
  async function* linesOf(file: string | undefined): AsyncIterable<Json> {
    if (!file) return;
    const { body } = await (await connect()).files.content(file);
    const input = Readable.from(body ?? [], { objectMode: false });
    // Not readline, which in newer versions of Node also ends a line at a U+2028 inside a reply.
    for await (const entries of readLines(file, input, parseJsonLine, "\n".charCodeAt(0))) {
      for (const entry of entries) {
        if ("error" in entry) throw new Error(`${file}:${entry.line}: ${entry.error.problem}`);
        yield entry.row;
      }
    }
  }

  async function* resultsOf(job: OpenAI.Batch): AsyncIterable<BatchResult> {
    try {
      const failed = job.status === "failed" && !job.output_file_id;
      for (const file of failed ? [job.input_file_id] : [job.output_file_id, job.error_file_id]) {
        for await (const line of linesOf(file)) {
          yield outcomes.result(line.custom_id, failed ? failureOf(job) : readResultLine(wire, line));
        }
      }
    } catch (error) {
      throw outcomes.thrown(error);
    }
  }

  return {
    maxRequests: 50_000,
    maxBytes: 200e6,
    sent: (request) => outcomes.settings(wire.write(request, "batch").sent),
    submit: (intent, requests) =>
      outcomes.guard(async () => {
        const lines = requests.map((request) => `${requestLine(wire, request)}\n`);
        const client = await connect();
        const file = await client.files.create({ file: new File(lines, `${intent}.jsonl`), purpose: "batch" });
        const job = await client.batches.create({
          input_file_id: file.id,
          endpoint: BATCH_ENDPOINT,
          completion_window: "24h",
          metadata: { agar_intent: intent },
        });
        return job.id;
      }),
    find: (intent) =>
      outcomes.guard(async () => {
        for await (const job of (await connect()).batches.list({ limit: 100 })) {
          if (job.created_at * 1000 < earliestCreation(intent)) break;
          if (job.metadata?.agar_intent === intent.id) return job.id;
        }
        return notListed(intent);
      }),
    results: (id) =>
      outcomes.guard(async () => {
        const job = await (await connect()).batches.retrieve(id);
        return ENDED.includes(job.status) ? resultsOf(job) : undefined;
      }),
  };
}
