import type { Dispatcher } from "undici";
import { TIMEOUT_MS } from "../base/dispatcher.js";
import type { Access, Address } from "./access.js";

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

type NodeRequestInit = RequestInit & { dispatcher: Dispatcher };

interface SdkOptions {
  apiKey: string;
  baseURL: string;
  defaultQuery: Address["defaultQuery"];
  maxRetries: number;
  timeout: number;
  logLevel: "off";
  fetch: Fetch;
}

/**
 * The options of either official SDK. Both add headers from the process's environment, whatever they are told, so
 * theirs are dropped for the model's own.
 */
export function sdkOptions(
  { headers }: Access,
  { baseURL, defaultQuery }: Address,
  dispatcher: Dispatcher,
): SdkOptions {
  const ownFetch: Fetch = async (input, init) => {
    const url = new URL(String(input));
    // A gateway may pass on a link to the service behind it, and its key is not for that host.
    const target = url.origin === new URL(baseURL).origin ? url : baseURL + url.pathname + url.search;
    const type = new Headers(init?.headers).get("content-type");
    const sent = type ? { ...headers, "content-type": type } : headers;
    const request: NodeRequestInit = { ...init, headers: sent, redirect: "manual", dispatcher };
    const response = await fetch(target, request);
    const moved = init?.method === "GET" && response.status >= 300 && response.headers.get("location");
    if (!moved) return response;
    // A download may be sent on to storage. Left to follow that, fetch would take along every header but one.
    await response.body?.cancel();
    const download: NodeRequestInit = { signal: init.signal, dispatcher };
    return fetch(new URL(moved, target), download);
  };
  // OpenAI's SDK looks here before it uploads a form, and otherwise makes a trial request.
  Object.assign(ownFetch, { Response });
  // The scheduler is the one layer that retries, and an SDK's log could show a key.
  return {
    apiKey: "unused",
    baseURL,
    defaultQuery,
    maxRetries: 0,
    timeout: TIMEOUT_MS,
    logLevel: "off",
    fetch: ownFetch,
  };
}
