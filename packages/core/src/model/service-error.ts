import { isRow } from "../record/values.js";
import { ModelError, type ModelErrorKind, type ModelReply } from "./model.js";
import type { Json } from "./protocol.js";
import { type HeaderReader, rateLimitOf, retryAfterMs } from "./rate-limit-headers.js";

const BILLING_CODE = /insufficient_quota|credit_balance|(spend|usage)_limit|billing/;
const BILLING_TEXT =
  /credit balance is too low|specified (workspace )?API usage limits|key limit exceeded|credits are depleted|spending cap|limit: 0\b/i;
/** Gemini answers a wrong key with a 400, and so does Anthropic a key that spans workspaces. */
const KEY_TEXT = /API key (not valid|expired)|valid API key|anthropic-workspace-id/i;
/** Blocks that are not billed. */
const BLOCKED = /requires moderation|Request blocked|content filtering policy|Content Exists Risk/i;
const REFUSED = /\brefusal\b|content_filter|(content|cyber|bio)_policy/;
/** A 400 for a reply that used up the token cap. */
const CUT_OFF = /output limit was reached|max_tokens_exceeded/i;
const UNKNOWN_MODEL =
  /(not a valid|invalid|unknown|unable to access) model|model.not.(found|exist|available)|DeploymentNotFound|supported API model names|is pinned to|\b(deprecated|retired)\b/i;
const BAD_SETTING =
  /unsupported|not support|unrecognized request|unexpected fields|invalid (schema|reasoning)|is mandatory|\b(temperature|top_p|max_(completion_)?tokens|thinking|output_config)\b/i;
const TOO_LONG = /context.(length|size|window|limit)|prompt is too long|the model takes at most|request too large/i;

function kindOf(status: number, codes: string, message: string, metadata: Json | undefined): ModelErrorKind {
  if (status === 402 && metadata?.limit_source === "openrouter_in_flight_budget") return "rate-limit";
  if (codes.includes("organization_on_hold")) return "key";
  if (status === 402 || BILLING_CODE.test(codes) || BILLING_TEXT.test(message)) return "billing";
  // To OpenRouter this is a cap on credit; as OpenAI's `code` it is a full batch queue.
  if (metadata?.error_type === "token_limit_exceeded") return "billing";
  // No wait helps a request that is larger than a whole minute's allowance.
  if (status === 429) return /request too large/i.test(message) ? "request" : "rate-limit";
  const said = `${codes} ${message}`;
  // Together gives a long prompt a 403, and llama.cpp one that its template refuses a 500.
  if ((status >= 400 && status < 500 && TOO_LONG.test(said)) || /Jinja Exception/.test(said)) return "request";
  if (status === 408 || status === 409 || status >= 500) return "passing";
  if (status === 401 || status === 403) return codes.includes("model_not_found") ? "model" : "key";
  if (KEY_TEXT.test(message)) return "key";
  if (status === 404 || status === 405 || status === 410 || status < 400) return "model";
  return UNKNOWN_MODEL.test(said) || BAD_SETTING.test(said) ? "model" : "request";
}

/** The error inside a body: under `error` or `detail`, in a list, as bare text, or the body itself. */
function errorIn(body: unknown): Json {
  if (Array.isArray(body)) return body.length === 1 ? errorIn(body[0]) : { message: JSON.stringify(body) };
  if (!isRow(body)) return { message: body == null ? undefined : String(body) };
  const { error, detail, message } = body;
  const inner = typeof message === "string" && typeof error !== "object" ? undefined : (error ?? detail);
  if (inner) return { ...body, ...errorIn(inner) };
  return typeof message === "string" ? body : { ...body, message: JSON.stringify(message ?? body) };
}

/** A gateway's error page says all that it has to say in its title. */
function withoutMarkup(text: string): string {
  return /^\s*</.test(text) ? (/<title>([^<]+)</i.exec(text)?.[1] ?? text) : text;
}

/** Gemini sends no Retry-After header. */
function waitIn(text: string): number | undefined {
  const seconds = /retry in ([\d.]+)s/.exec(text)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}

/** The names of Azure's content filters that fired. */
export function filteredCategories(results: Json | undefined): string | undefined {
  const fired = Object.entries(results ?? {}).filter(([, result]) => result?.filtered);
  return fired.map(([name]) => name).join(", ") || undefined;
}

/** What a service's error means, given its body or the error in it. A blocked prompt is a refusal, and not a fault. */
export function interpretError(status: number, body: unknown, headers?: HeaderReader): ModelError | ModelReply {
  const { message, type, code, details, metadata, innererror } = errorIn(body);
  const codes = [type, code, details?.error_code, metadata?.error_type]
    .filter((one) => typeof one === "string")
    .join(" ");
  // OpenRouter keeps the host's own words apart from its summary.
  const parts = [message || "No reason was given.", metadata?.raw].filter((part) => typeof part === "string");
  const text = withoutMarkup(parts.join(" "));
  const isBlocked = BLOCKED.test(text) || code === "invalid_prompt" || metadata?.flagged_input;
  if (status < 500 && (isBlocked || REFUSED.test(codes))) {
    const reasons = Array.isArray(metadata?.reasons) ? metadata.reasons.join(", ") : undefined;
    const refusalCategory =
      filteredCategories(innererror?.content_filter_result) ?? reasons ?? /\b(cyber|bio)_policy/.exec(codes)?.[1];
    // Azure's filter, or a router's host, may bill for reading the prompt. With no usage, the worst case stays charged.
    const usage = isBlocked ? { inputTokens: 0, outputTokens: 0 } : undefined;
    return { text: "", stop: "refusal", refusalCategory, usage };
  }
  if (status === 400 && CUT_OFF.test(`${codes} ${text}`)) return { text: "", stop: "length" };
  const kind = kindOf(status, codes, text, metadata);
  const isUnrouted = /^no endpoints found (that|matching)/i.test(text);
  const isUnknown = ((status === 404 || status === 410) && !isUnrouted) || UNKNOWN_MODEL.test(`${codes} ${text}`);
  return new ModelError(kind, `HTTP ${status}: ${text}`, {
    retryAfterMs: (headers && retryAfterMs(headers)) ?? waitIn(text),
    rateLimit: headers && rateLimitOf(headers),
    cause: status === 413 || TOO_LONG.test(`${codes} ${text}`) ? "too-long" : isUnknown ? "unknown-model" : undefined,
  });
}
