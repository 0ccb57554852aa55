import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Exchange {
  method: string;
  /** Without its query. */
  path: string;
  /** A JSON body. */
  sent?: unknown;
  /** The text of an uploaded file. */
  file?: string;
  status: number;
  received: string;
}

interface Wiretap {
  url: string;
  exchanges: Exchange[];
  close(): Promise<void>;
}

/** A loopback relay to `target` that keeps what passes. */
export async function startWiretap(target: string): Promise<Wiretap> {
  const exchanges: Exchange[] = [];
  const server = createServer(async (request, response) => {
    const { method = "GET", url = "" } = request;
    const { authorization = "", "content-type": type = "" } = request.headers;
    const headers = { authorization, "content-type": type };
    const data = await buffer(request);
    const body = data.length > 0 ? new Uint8Array(data) : undefined;
    const answer = await fetch(target + url, { method, headers, body });
    const received = await answer.text();
    const form = type.startsWith("multipart/") ? await new Response(body, { headers }).formData() : undefined;
    exchanges.push({
      method,
      path: new URL(url, target).pathname,
      sent: body && !form ? JSON.parse(data.toString()) : undefined,
      file: await (form?.get("file") as File | undefined)?.text(),
      status: answer.status,
      received,
    });
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(received);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
