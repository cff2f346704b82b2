// node proxy.ts URL. The least that a gateway on the official SDK can do: it forwards each call, with no auth, gate or journal.
import { serve } from "@hono/node-server";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const upstream = new Client({ name: "proxy", version: "1" }, { versionNegotiation: { mode: "auto" } });
await upstream.connect(new StreamableHTTPClientTransport(new URL(process.argv[2])));
const { tools } = await upstream.listTools();

const handler = createMcpHandler(() => {
  const proxy = new McpServer({ name: "proxy", version: "1" });
  proxy.server.registerCapabilities({ tools: {} });
  proxy.server.setRequestHandler("tools/list", () => ({ tools }));
  proxy.server.setRequestHandler("tools/call", ({ params }) => upstream.callTool(params));
  return proxy;
});
serve({ fetch: (request) => handler.fetch(request), hostname: "127.0.0.1", port: 0 }, ({ port }) =>
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}/mcp` })),
);
