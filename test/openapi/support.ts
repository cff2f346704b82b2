import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { validator } from "../../src/core/schema/schema.ts";
import { openApiTools } from "../../src/tools/openapi/index.ts";
import { project } from "../config/support.ts";

interface Received {
  method: string;
  /** The path and query, as they were on the wire. */
  url: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
}

export function reply(response: ServerResponse, status: number, body: unknown = {}, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** A server on loopback that keeps what it receives. By default it answers `{ "ok": true }`. */
export async function serve(handle = (_: Received, response: ServerResponse) => reply(response, 200, { ok: true })) {
  const requests: Received[] = [];
  const server = createServer((request, response) => void receive(request, response));
  async function receive(request: IncomingMessage, response: ServerResponse) {
    const bytes = await buffer(request);
    const received = {
      method: request.method!,
      url: request.url!,
      headers: request.headers,
      bytes,
      text: String(bytes),
    };
    requests.push(received);
    handle(received, response);
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}

export const STRING = { type: "string" };
export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
export const document = (paths: object, more = {}) => ({
  openapi: "3.0.3",
  info: { title: "T", version: "1" },
  paths,
  ...more,
});
export const specFile = (spec: unknown) => join(project({ "spec.json": spec }), "spec.json");
export const content = (schema: object, type = "application/json", more = {}) => ({
  content: { [type]: { schema, ...more } },
});

/** A document whose one operation is named `op`. */
export function single(route: string, operation = {}, more = {}) {
  const [method, path] = route.split(" ");
  return document({ [path]: { [method.toLowerCase()]: { operationId: "op", ...operation } } }, more);
}

/** Lists an API named `api` as the runtime would. `spec` is a document, or the path or URL of one. */
export async function list(spec: object | string, options = {}) {
  const given = typeof spec === "string" ? spec : specFile(spec);
  const toolset = openApiTools("api", { spec: given, baseUrl: "http://api.invalid", ...options });
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const tools = await toolset.list({ context: undefined, principal: undefined, warn, unavailable: warn });
  return { toolset, tools, warnings, names: Object.keys(tools).map((name) => name.slice("api__".length)) };
}

/** An API on a local server. `call` checks its input, and gives the result or the error that was thrown. */
export async function connect(spec: object | string, options = {}, handle?: Parameters<typeof serve>[0]) {
  const server = await serve(handle);
  const listed = await list(spec, { baseUrl: server.url, ...options });
  async function call(input = {}, name = "op") {
    const tool = listed.tools[`api__${name}`];
    const { problem } = await validator(tool.inputSchema)(input);
    if (problem) return { problem };
    return tool
      .execute(input, { signal: AbortSignal.timeout(20_000), idempotencyKey: "key-1" })
      .catch((error) => error);
  }
  /** The request that a call makes. */
  async function sent(input = {}, name = "op") {
    const result = await call(input, name);
    if (result instanceof Error || result.problem) throw new Error(result.problem ?? result.message);
    return server.requests.at(-1)!;
  }
  return { ...listed, ...server, call, sent, schema: listed.tools.api__op?.inputSchema };
}
