// Serves tools as an ordinary MCP server over HTTP.
import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Place } from "../command.ts";

export type Row = Record<string, unknown>;
export type WorldTool = (server: McpServer) => void;

/** What `run` throws is the tool's refusal. */
export function worldTool<Shape extends z.ZodRawShape>(
  name: string,
  { description, input, reads = false }: { description: string; input: Shape; reads?: boolean },
  run: (input: z.output<z.ZodObject<Shape>>) => Row,
): WorldTool {
  const schema = z.object(input);
  const inputSchema: z.ZodObject = schema;
  return (server) =>
    server.registerTool(name, { description, inputSchema, annotations: { readOnlyHint: reads } }, (given) => {
      const structuredContent = run(schema.parse(given));
      return { structuredContent, content: [{ type: "text", text: JSON.stringify(structuredContent) }] };
    });
}

/** The five usual tools for each kind of record. Real servers have as many, and most have nothing to do with the task. */
export function recordTools(tables: Record<string, Row[]>): WorldTool[] {
  return Object.entries(tables).flatMap(([kind, initial]) => {
    const noun = kind.replaceAll("_", " ");
    const rows = new Map(initial.map((row) => [Number(row.id), row]));
    const id = z.number().describe(`The id of the ${noun}.`);
    const fields = z.record(z.string(), z.unknown()).describe(`Fields of the ${noun}, by name.`);
    const find = (wanted: number) => {
      const row = rows.get(wanted);
      if (!row) throw new Error(`There is no ${noun} ${wanted}.`);
      return row;
    };
    const save = (at: number, row: Row) => (rows.set(at, { ...row, id: at }), find(at));
    return [
      worldTool(`list_${kind}s`, { description: `List every ${noun}.`, input: {}, reads: true }, () => ({
        items: [...rows.values()],
      })),
      worldTool(`get_${kind}`, { description: `Get one ${noun}.`, input: { id }, reads: true }, (one) => find(one.id)),
      worldTool(`create_${kind}`, { description: `Create a new ${noun}.`, input: { fields } }, (one) =>
        save(Math.max(0, ...rows.keys()) + 1, one.fields),
      ),
      worldTool(`update_${kind}`, { description: `Change one ${noun}.`, input: { id, fields } }, (one) =>
        save(one.id, { ...find(one.id), ...one.fields }),
      ),
      worldTool(`delete_${kind}`, { description: `Delete one ${noun}.`, input: { id } }, (one) => {
        const row = find(one.id);
        rows.delete(one.id);
        return row;
      }),
    ];
  });
}

export function emptyTables(kinds: string): Record<string, Row[]> {
  return Object.fromEntries(kinds.split(" ").map((kind) => [kind, []]));
}

/** Gives its URL. */
export async function serveMcp({ defer }: Place, name: string, tools: WorldTool[]): Promise<string> {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name, version: "1.0.0" });
    for (const register of tools) register(server);
    return server;
  });
  const listener = getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false });
  const http = createServer((request, response) => void listener(request, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  defer(() => http.close().closeAllConnections());
  const address = http.address();
  return `http://127.0.0.1:${typeof address === "string" ? address : address?.port}/mcp`;
}
