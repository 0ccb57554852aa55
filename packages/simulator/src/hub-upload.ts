import { hash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Hub, HubDataset } from "./hub-state.js";

type Answer = [status: number, body: unknown];

interface CommitLine {
  key: "header" | "file" | "lfsFile";
  value: { path: string; content: string; oid: string };
}

/** Far below the Hub's 10 MB, so that small tests use both ways of sending a file. */
const LFS_FROM_BYTES = 4096;
const WRITE_ROUTE =
  /^(?:\/api)?\/datasets\/([^/]+\/[^/]+?)(?:\/(preupload|commit)\/main|\.git\/info\/lfs\/objects\/batch)$/;

function commit(dataset: HubDataset, body: string, objects: Map<string, Buffer>): boolean {
  const files = { ...dataset.revisions.main };
  for (const { key, value } of body.split("\n").map((line): CommitLine => JSON.parse(line))) {
    if (key === "header") continue;
    const content = key === "file" ? Buffer.from(value.content, "base64") : objects.get(value.oid);
    if (!content) return false;
    files[value.path] = content;
  }
  dataset.revisions.main = files;
  return true;
}

/** The calls that `createRepo` and `commit` of @huggingface/hub make, with LFS's basic transfer. Xet is not offered. */
export async function answerUpload(hub: Hub, objects: Map<string, Buffer>, request: IncomingMessage): Promise<Answer> {
  const path = request.url ?? "";
  const bytes = await buffer(request);
  if (request.method === "PUT") {
    // Storage addresses are signed, and take no token.
    const oid = hash("sha256", bytes);
    if (path !== `/lfs/${oid}`) return [400, { error: "The content does not match its oid" }];
    objects.set(oid, bytes);
    return [200, {}];
  }
  const token = request.headers.authorization?.replace("Bearer ", "");
  if (!token) return [401, { error: "Invalid credentials" }];
  const body = bytes.toString();
  if (path === "/api/repos/create") {
    const { organization, name, visibility } = JSON.parse(body);
    const id = `${organization}/${name}`;
    if (hub.datasets[id]) return [409, { error: "You already created this dataset repo" }];
    hub.datasets[id] = { revisions: { main: {} }, token: visibility === "private" ? token : undefined };
    return [200, { url: `${hub.url}/datasets/${id}`, id }];
  }
  const [, name = "", action] = WRITE_ROUTE.exec(path) ?? [];
  const dataset = hub.datasets[name];
  if (!dataset || (dataset.token && dataset.token !== token)) return [404, { error: "Repository not found" }];
  if (action === "commit") {
    if (!commit(dataset, body, objects)) return [400, { error: "An LFS object was not uploaded" }];
    const commitOid = hash("sha1", body);
    return [200, { commitOid, commitUrl: `${hub.url}/datasets/${name}/commit/${commitOid}`, hookOutput: "" }];
  }
  const asked: { files: { path: string; size: number }[]; objects: { oid: string; size: number }[] } = JSON.parse(body);
  if (action === "preupload") {
    const files = asked.files.map(({ path, size }) => ({
      path,
      uploadMode: size < LFS_FROM_BYTES ? "regular" : "lfs",
    }));
    return [200, { files }];
  }
  const wanted = asked.objects.map((object) =>
    objects.has(object.oid) ? object : { ...object, actions: { upload: { href: `${hub.url}/lfs/${object.oid}` } } },
  );
  return [200, { transfer: "basic", objects: wanted }];
}
