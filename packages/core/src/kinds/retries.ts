import type { ModelRequest } from "../model/model.js";
import type { Finding } from "../record/finding.js";
import type { Asker, Failure, Retries } from "./step.js";

const MAX_FEEDBACK_LINES = 8;
const MAX_QUOTE_CHARS = 120;

function withFeedback(request: ModelRequest, reply: string, findings: readonly Finding[]): ModelRequest {
  const lines = findings.map(({ message, match }) =>
    match && match.length <= MAX_QUOTE_CHARS ? `- "${match}": ${message}` : `- ${message}`,
  );
  const content = [
    "That reply cannot be used:",
    ...[...new Set(lines)].slice(0, MAX_FEEDBACK_LINES),
    "Write the whole reply again with this put right, in the format first asked for. Do not mention the correction.",
  ].join("\n");
  return {
    ...request,
    messages: [...request.messages, { role: "assistant", content: reply }, { role: "user", content }],
  };
}

/** Tries until `attempt` succeeds, its rejection is final, or the attempts are used up. */
export async function withRetries<T extends object>(
  asker: Pick<Asker, "retried">,
  first: ModelRequest,
  { attempts, feedback }: Retries,
  attempt: (request: ModelRequest) => Promise<T | Failure>,
): Promise<T | Failure> {
  for (let number = 1, request = first; ; number++) {
    const result = await attempt(request);
    if (!("rejection" in result) || !result.rejection.retryable || number === attempts) return result;
    const { findings } = result.rejection;
    asker.retried(findings[0]);
    request = feedback && result.reply?.text.trim() ? withFeedback(first, result.reply.text, findings) : first;
  }
}
