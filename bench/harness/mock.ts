import { once } from "node:events";
import { createServer } from "node:http";
import { replyTo, resultsIn, type Script } from "./script.ts";

/** A base URL that plays one script, and what it has been sent. */
export interface Endpoint {
  baseUrl: string;
  requests: number;
  /** The request that ended each run. It is kept unparsed, to be checked after the timing. */
  takeLastRequests(): Buffer[];
}

export interface Mock {
  serve(script: Script): Endpoint;
  close(): void;
}

/** The model, on loopback. It runs in the harness's process, so none of its CPU is a worker's. */
export async function startMock(): Promise<Mock> {
  const routes = new Map<string, (body: Buffer) => string>();
  let serial = 0;
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", () => {
      const reply = routes.get(request.url ?? "")?.(Buffer.concat(chunks));
      response.writeHead(reply ? 200 : 404, { "content-type": "text/event-stream" }).end(reply);
    });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 2048 }), "listening");
  // While there is work, a worker keeps the process alive.
  const address = server.unref().address();
  if (!address || typeof address === "string") throw new Error("The mock has no port.");
  return {
    serve(script) {
      const path = `/${routes.size}/v1`;
      const lastRequests: Buffer[] = [];
      const endpoint: Endpoint = {
        baseUrl: `http://127.0.0.1:${address.port}${path}`,
        requests: 0,
        takeLastRequests: () => lastRequests.splice(0),
      };
      routes.set(`${path}/chat/completions`, (body) => {
        const results = resultsIn(body);
        endpoint.requests++;
        if (results >= script.calls) lastRequests.push(body);
        return replyTo(script, results, ++serial);
      });
      return endpoint;
    },
    close: () => server.close().closeAllConnections(),
  };
}
