import { McpServer } from "@modelcontextprotocol/server";
import { HIDDEN_OUTAGE } from "../../runtime/policy/outages.ts";
import { version } from "../../version.ts";
import { callTool } from "./call.ts";
import { LEGACY_TASKS_CAPABILITY, serveLegacyTasks } from "./legacy-tasks.ts";
import { type Menu, menuOf, pageOf } from "./menu.ts";
import { servePassthrough } from "./passthrough/index.ts";
import type { Session } from "./session.ts";
import { tasksExtension } from "./tasks.ts";

/** The key in the `_meta` of `tools/list` that says why tools are missing. */
const OUTAGES_KEY = "fairlead/unavailable";
const TOOLS = { tools: { listChanged: true } };
const OTHERS = { resources: {}, prompts: {}, completions: {} };

/** All that a server is for, when it serves one request. */
export interface Errand {
  method: string;
  menu?: Menu;
}

class Endpoint extends McpServer {
  menu: Menu | undefined;

  /** The SDK checks a call's `Mcp-Param-*` headers against this. */
  override toolInputSchemaJson(name: string): Record<string, unknown> | undefined {
    return this.menu?.tools.get(name)?.summary.inputSchema;
  }
}

/** The MCP server of a session. For an errand it has only the handlers that the errand needs. */
export function mcpServerOf(session: Session, era: "modern" | "legacy", errand?: Errand): McpServer {
  const isForTools = errand?.method.startsWith("tools/") ?? false;
  const isLegacy = era === "legacy";
  const extensions = isLegacy || isForTools ? [] : [tasksExtension(session, () => server)];
  const endpoint: Endpoint = new Endpoint({ name: "fairlead", version }, { extensions });
  const { server } = endpoint;
  endpoint.menu = errand?.menu;

  server.registerCapabilities(TOOLS);
  server.setRequestHandler("tools/list", async ({ params }) => {
    const menu = errand?.menu ?? (await menuOf(session));
    const outages = menu.outages.map(({ message }) => message).filter((outage) => outage !== HIDDEN_OUTAGE);
    // A principal who is shown only some tools is not told of the other servers.
    const isTold = session.server !== undefined || !session.runtime.internals.principals.of(session.principal).narrow;
    return {
      ...pageOf(menu, params?.cursor, isLegacy),
      ...(isTold && outages.length > 0 && { _meta: { [OUTAGES_KEY]: outages } }),
    };
  });
  server.setRequestHandler("tools/call", async ({ params }, context) =>
    callTool(session, server, { params, context, menu: errand?.menu ?? (await menuOf(session)) }),
  );
  if (isForTools) return endpoint;

  server.registerCapabilities({ ...OTHERS, ...(isLegacy && { tasks: LEGACY_TASKS_CAPABILITY }) });
  servePassthrough(server, session);
  if (isLegacy) serveLegacyTasks(server, session);
  return endpoint;
}
