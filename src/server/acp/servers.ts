import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import type { McpServerOptions } from "../../tools/mcp/options.ts";

/** Redacting these would garble the files that the agent reads, and hide nothing. */
const PLAIN_VARIABLE = /^(PATH|NODE_ENV|LANG|LC_[A-Z]+|TZ|TERM)$/;

const recordOf = (pairs: { name: string; value: string }[]) =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

/** None is `trusted`, so each of their tools is a write until the config says otherwise. */
export function serverOptionsOf(servers: readonly McpServer[]): [string, McpServerOptions][] {
  return servers.map((server) => [
    server.name,
    "url" in server
      ? { url: server.url, headers: recordOf(server.headers), transport: server.type }
      : { command: server.command, args: server.args, env: recordOf(server.env) },
  ]);
}

/** An editor does not say which variables are credentials, so all count, whatever their names. Headers always do. */
export function secretsOf(servers: readonly McpServer[]): string[] {
  return servers
    .flatMap((server) => ("env" in server ? server.env : []))
    .filter(({ name, value }) => !PLAIN_VARIABLE.test(name) && !(isAbsolute(value) && existsSync(value)))
    .map(({ value }) => value);
}
