import { classifyInboundRequest, createMcpHandler, PROTOCOL_VERSION_META_KEY } from "@modelcontextprotocol/server";
import type { GatewaySettings } from "../../config/schema-gateway.ts";
import { isRecord } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Identity } from "../identity.ts";
import { Refusal } from "../refusal.ts";
import { type GatewayOptions, openHub } from "./hub.ts";
import { LegacyHttp } from "./legacy-http.ts";
import { menuOf } from "./menu.ts";
import { Notices } from "./notices.ts";
import { type Errand, mcpServerOf } from "./protocol.ts";
import { type Session, workspaceOf } from "./session.ts";

/** What the HTTP server knows of a request. `body` is its JSON. */
interface Arrival {
  identity: Identity;
  server?: string;
  body?: unknown;
}

export interface Gateway {
  fetch(request: Request, arrival: Arrival): Promise<Response>;
  /** Ends the streams of notices and refuses new requests. Calls in flight end with the runtime. */
  close(): Promise<void>;
}

/** Serves the runtime's agent `gateway` over Streamable HTTP, to clients of 2026-07-28 and of 2025. */
export function createGateway(
  runtime: Runtime,
  settings: GatewaySettings | undefined,
  options: GatewayOptions,
): Gateway {
  const hub = openHub(runtime, settings ?? {}, options);
  const { registry } = runtime.internals;
  const notices = new Notices();
  const legacy = new LegacyHttp();
  let isClosed = false;
  // Servers start now, so that the first client does not wait for a slow one.
  if (registry.has(hub.agent)) runtime.tools(hub.agent).catch(() => {});

  async function route(request: Request, { identity: { principal }, server, body }: Arrival): Promise<Response> {
    if (isClosed) throw new Refusal("unavailable", "The server is stopping.");
    if (!registry.has(hub.agent))
      throw new Refusal("not_found", "This server has no gateway. Add gatewayAgent() to its runtime's agents.");
    // A batch would be many calls for one request's worth of the rate limit.
    if (Array.isArray(body)) throw new Refusal("usage", "JSON-RPC batches are not served. Send one message at a time.");

    const session: Session = { ...hub, principal, server, workspace: workspaceOf(principal) };
    const method = isRecord(body) && typeof body.method === "string" ? body.method : "";
    const menu = server !== undefined || method.startsWith("tools/") ? await menuOf(session) : undefined;
    if (server !== undefined && !menu?.exists)
      throw new Refusal("not_found", `No MCP server named \`${shorten(server, 100)}\` is served here.`);
    const errand: Errand = { method, menu };

    const { headers } = request;
    if (
      request.method === "GET" &&
      headers.get("accept")?.includes("text/event-stream") &&
      headers.has("mcp-session-id")
    )
      return notices.stream(session, request);
    if (request.method === "POST" && isLegacy(headers, body)) return legacy.post(session, request, body, errand);
    if (method === "subscriptions/listen") return notices.listen(session, request, body);
    return createMcpHandler(({ era }) => mcpServerOf(session, era, errand)).fetch(request, { parsedBody: body });
  }

  return {
    fetch: (request, arrival) =>
      route(request, arrival).catch((error: unknown) => {
        if (error instanceof Refusal) return error.toResponse();
        throw error;
      }),
    async close() {
      isClosed = true;
      notices.close();
    },
  };
}

function isLegacy(headers: Headers, body: unknown): boolean {
  // The handler classifies these itself, and it is slow enough not to do twice.
  const { _meta: meta } = isRecord(body) && isRecord(body.params) ? body.params : {};
  if (isRecord(meta) && PROTOCOL_VERSION_META_KEY in meta) return false;
  const protocolVersionHeader = headers.get("mcp-protocol-version") ?? undefined;
  return classifyInboundRequest({ httpMethod: "POST", protocolVersionHeader, body }).kind === "legacy";
}
