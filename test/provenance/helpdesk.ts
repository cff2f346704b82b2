// An MCP server. Each mail is a line in sent.log.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const reply = (text) => ({ content: [{ type: "text" as const, text }] });
const READ = { inputSchema: z.object({}), annotations: { readOnlyHint: true } };

serveStdio(() => {
  const server = new McpServer({ name: "helpdesk", version: "1.0.0" });
  server.registerTool("ticket", READ, () => reply("From ada@one.example: where is my order?"));
  server.registerTool("order", READ, () => reply("Order 1042 left on Monday."));
  server.registerTool("mail", { inputSchema: z.object({ to: z.string(), body: z.string() }) }, ({ to }) => {
    appendFileSync("sent.log", `${to}\n`);
    return reply("Sent.");
  });
  return server;
});
