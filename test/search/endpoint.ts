import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const TOPICS = [/weather|umbrella/, /refund|money/, /mail/];

/** An embeddings API whose model knows three topics. It answers out of order, as the format allows. */
export async function embeddingsEndpoint() {
  const endpoint = {
    baseUrl: "",
    requests: [] as (Pick<IncomingMessage, "url" | "headers"> & { model: string; input: string[] })[],
    /** More dimensions for each vector. */
    padding: [0.1],
    /** Gives true if it has dealt with the request. */
    intercept: (_response: ServerResponse): unknown => false,
    get texts() {
      return this.requests.flatMap(({ input }) => input);
    },
  };
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const body = (await json(request)) as { model: string; input: string[] };
    endpoint.requests.push({ url: request.url, headers: request.headers, ...body });
    if (endpoint.intercept(response)) return;
    const data = body.input.map((text, index) => ({
      index,
      embedding: [...TOPICS.map((topic) => (topic.test(text) ? 3 : 0)), ...endpoint.padding],
    }));
    response.end(JSON.stringify({ data: data.toReversed() }));
  }
  const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  endpoint.baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return endpoint;
}
