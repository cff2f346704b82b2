import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { gatewayAgent } from "../../src/config/gateway.ts";
import { mcpServer, overrideTools } from "../../src/index.ts";
import { serveShop } from "../fixtures/servers/shop-http.ts";
import { startServer } from "../server/support.ts";

/** A real server over HTTP, with a record of the requests that it gets. With `sessions` it speaks only the older era. */
export async function upstream(create, { sessions = false } = {}) {
  const served = await serveShop("", { create: () => create({ change: () => served.announceChange() }), sessions });
  onTestFinished(() => served.close());
  const count = (method: string) => served.requests.filter((request) => request.method === method).length;
  return { options: { url: served.url, trusted: true }, count };
}

/** One whose handlers are written out, by method. */
export function handling(handlers: Record<string, (params, context) => unknown>, settings = {}) {
  const kinds = Object.keys(handlers).map((method) => [method.split("/")[0].replace("completion", "completions"), {}]);
  return upstream(() => {
    const mcp = new McpServer({ name: "handling", version: "1.0.0" });
    mcp.server.registerCapabilities(Object.fromEntries(kinds));
    for (const [method, handler] of Object.entries(handlers))
      mcp.server.setRequestHandler(method, ({ params }, context) => handler(params ?? {}, context));
    return mcp;
  }, settings);
}

/** A gateway in front of these servers. The other options are the runtime's. */
export async function gatewayTo(servers, { policy, overrides = {}, ...runtimeOptions } = {}) {
  const toolsets = Object.entries(servers).map(([name, { options }]) => mcpServer(name, options));
  const agents = [gatewayAgent({ tools: overrideTools(toolsets, overrides), policy })];
  const served = await startServer({ runtimeOptions: { agents, ...runtimeOptions }, gateway: { holdMs: 0 } });

  /** The official client, as a principal. */
  async function connect(principal: string, { path = "/mcp", ...options } = {}) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" }, ...options });
    const requestInit = { headers: { authorization: `Bearer ${await served.key(principal)}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(served.url + path), { requestInit }));
    onTestFinished(() => client.close());
    return client;
  }

  /** Sends one request of 2026-07-28 as it is, and gives the JSON-RPC response. */
  async function sender(principal: string, capabilities = {}) {
    const token = await served.key(principal);
    return async (method: string, params = {}) => {
      const version = "2026-07-28";
      const meta = {
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": capabilities,
      };
      const name = params.name ?? params.uri ?? params.taskId;
      const headers = {
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": version,
        "mcp-method": method,
        ...(name && { "mcp-name": name }),
      };
      const body = { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: meta } };
      return (await served.request("POST /mcp", { token, headers, body })).json();
    };
  }

  return { ...served, connect, sender };
}
