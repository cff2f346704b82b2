import type { ConfiguredServer } from "../../config/config.ts";
import { plural } from "../../core/text.ts";
import { isPerPrincipal } from "../../tools/mcp/oauth/options.ts";
import { probeServer } from "../../tools/mcp/probe.ts";
import type { Check } from "./check.ts";

export async function checkServer(key: string, server: ConfiguredServer, store: string): Promise<Check[]> {
  const name = `server ${key}`;
  if (server.status === "disabled") return [{ name, status: "skipped", message: "switched off in the config" }];
  if (server.status === "unusable") return [{ name, status: "failed", message: server.reason }];
  if (isPerPrincipal(server.options))
    return [{ name, status: "skipped", message: "each principal links their own account" }];
  const probe = await probeServer(key, server.options, undefined, undefined, store);
  if (!probe.ok) return [{ name, status: "failed", message: probe.error }];
  const message = `MCP ${probe.protocolVersion}, ${plural(probe.tools.length, "tool")}`;
  const remedy = `Not trusted, so its reads count as writes. To believe its annotations: fairlead init --trust ${key}`;
  return [
    { name, status: "ok", message, ...(server.options.trusted === undefined && { remedy }) },
    ...probe.warnings.map((warning): Check => ({ name, status: "warning", message: warning })),
  ];
}
