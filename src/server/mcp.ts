import type { Handler } from "hono";
import { requireRole } from "./api/access.ts";
import { readJson } from "./body.ts";
import type { Gateway } from "./gateway/index.ts";
import type { ServerEnv } from "./identity.ts";
import { Refusal } from "./refusal.ts";

const PARSE_ERROR = -32_700;

/** Hands an authenticated request to the gateway, with its body read once. */
export function mcpHandler(gateway: Gateway, maxBytes: number): Handler<ServerEnv> {
  return async (c) => {
    const identity = c.get("identity");
    requireRole(identity, ["run"]);
    let body;
    try {
      body = c.req.method === "POST" ? await readJson(c.req.raw, maxBytes) : undefined;
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "usage") throw error;
      const failure = { jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: error.message } };
      return Response.json(failure, { status: 400 });
    }
    return gateway.fetch(c.req.raw, { identity, server: c.req.param("server"), body });
  };
}
