import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Hub, HubDataset, HubFiles } from "./hub-state.js";
import { answerUpload } from "./hub-upload.js";

export type { Hub, HubDataset, HubFiles };

/** Small, so that every client has to follow the Link header. */
const PAGE_SIZE = 3;
const READ_ROUTE = /^(?:\/api)?\/datasets\/([^/]+\/[^/]+)\/(revision|tree|resolve)\/([^/]+)\/?(.*)$/;

function commitOf(files: HubFiles): string {
  return hash("sha1", JSON.stringify(Object.entries(files).map(([path, content]) => [path, hash("sha1", content)])));
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers: Record<string, string> = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function sendError(response: ServerResponse, status: number, code: string): void {
  sendJson(response, status, { error: code }, { "x-error-code": code });
}

function sendTree(response: ServerResponse, url: URL, files: HubFiles, folder: string): void {
  const entries = Object.entries(files)
    .filter(([path]) => !folder || path.startsWith(`${folder}/`))
    .map(([path, content]) => ({ type: "file", path, size: Buffer.byteLength(content), oid: hash("sha1", content) }));
  const start = Number(url.searchParams.get("cursor"));
  url.searchParams.set("cursor", String(start + PAGE_SIZE));
  const more = start + PAGE_SIZE < entries.length;
  sendJson(response, 200, entries.slice(start, start + PAGE_SIZE), more ? { link: `<${url}>; rel="next"` } : {});
}

function sendFile(request: IncomingMessage, response: ServerResponse, content: string | Uint8Array): void {
  const bytes = Buffer.from(content);
  const etag = `"${hash("sha1", bytes)}"`;
  const [, from, to] = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "") ?? [];
  if (!from) response.writeHead(200, { etag, "content-length": bytes.length }).end(bytes);
  else {
    response.writeHead(206, { etag, "content-range": `bytes ${from}-${to}/${bytes.length}` });
    response.end(bytes.subarray(Number(from), Number(to) + 1));
  }
}

function serveRead(hub: Hub, request: IncomingMessage, response: ServerResponse): void {
  const url = new URL(request.url ?? "", hub.url);
  const [name = "", action, revision = "", path = ""] =
    READ_ROUTE.exec(url.pathname)?.slice(1).map(decodeURIComponent) ?? [];
  const dataset = hub.datasets[name];
  const { authorization } = request.headers;
  // As on the Hub, a stranger cannot tell a private dataset from a missing one.
  if (!dataset || (dataset.token && authorization !== `Bearer ${dataset.token}`)) {
    sendError(response, authorization ? 404 : 401, "RepoNotFound");
    return;
  }
  const files =
    dataset.revisions[revision === "HEAD" ? "main" : revision] ??
    Object.values(dataset.revisions).find((files) => commitOf(files) === revision);
  const content = files?.[path];
  if (!files) sendError(response, 404, "RevisionNotFound");
  else if (action === "revision") sendJson(response, 200, { id: name, sha: commitOf(files), private: !!dataset.token });
  else if (action === "tree") sendTree(response, url, files, path);
  else if (content === undefined) sendError(response, 404, "EntryNotFound");
  else sendFile(request, response, content);
}

/** A loopback stand-in for the Hugging Face Hub, as @huggingface/hub calls it. Listings are always recursive. */
export async function startHub(datasets: Record<string, HubDataset> = {}): Promise<Hub> {
  const lfsObjects = new Map<string, Buffer>();
  const server = createServer(async (request, response) => {
    hub.requests.push(`${request.method} ${request.url}`);
    if (request.method === "GET" || request.method === "HEAD") serveRead(hub, request, response);
    else sendJson(response, ...(await answerUpload(hub, lfsObjects, request)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const hub: Hub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    datasets,
    requests: [],
    close: async () => {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return hub;
}
