// An MCP server on the official SDK with one read that does no work, over HTTP. It prints its URL.
import { serve } from "@hono/node-server";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const inputSchema = z.object({ id: z.number() });

function createShop() {
  const server = new McpServer({ name: "shop", version: "1" });
  server.registerTool("get_order", { inputSchema, annotations: { readOnlyHint: true } }, ({ id }) => ({
    content: [{ type: "text", text: `order ${id} `.padEnd(1000, ".") }],
  }));
  return server;
}

const handler = createMcpHandler(createShop);
serve({ fetch: (request) => handler.fetch(request), hostname: "127.0.0.1", port: 0 }, ({ port }) =>
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}/mcp` })),
);
