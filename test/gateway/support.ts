import { PassThrough } from "node:stream";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as V1Transport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { onTestFinished } from "vitest";
import { gatewayAgent } from "../../src/config/gateway.ts";
import { createRuntime } from "../../src/index.ts";
import { serveGatewayOnStdio } from "../../src/server/gateway/stdio.ts";
import { startServer } from "../server/support.ts";

const INFO = { name: "test", version: "1" };

/** Each official TypeScript client on each transport. */
export const WAYS = [
  { sdk: "v2", over: "http" },
  { sdk: "v1", over: "http" },
  { sdk: "v2", over: "stdio" },
  { sdk: "v1", over: "stdio" },
];

/** A gateway whose calls are not held unless `gateway` says so. Opening the same `store` again stands for a restart. */
export async function openGateway({ gateway: given, store = ":memory:", principals, secrets, others = [], ...base }) {
  const gateway = { holdMs: 0, ...given };
  const agents = [gatewayAgent({ retry: { initialDelayMs: 1 }, ...base }, gateway), ...others];
  const runtime = await createRuntime({ agents, store, principals, secrets });
  onTestFinished(() => runtime.close());
  const served = await startServer({ runtime, gateway });

  async function overHttp(Transport, principal, server) {
    const headers = { authorization: `Bearer ${await served.key(principal)}` };
    return new Transport(new URL(`${served.url}/mcp${server ? `/${server}` : ""}`), { requestInit: { headers } });
  }

  /** The framing is the same in both directions, so the server's transport serves for the client's end of the pipes. */
  function overStdio(id, server) {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const ended = serveGatewayOnStdio(runtime, gateway, { input, output, principal: { id }, server, log: () => {} });
    onTestFinished(() => (input.end(), ended));
    return new StdioServerTransport(output, input);
  }

  async function connect({ sdk = "v2", over = "http", as = "dana", server, hasTasks = false, ...options } = {}) {
    const tasks = new TasksClientExtension();
    const client =
      sdk === "v1"
        ? new V1Client(INFO, options)
        : new Client(INFO, {
            versionNegotiation: { mode: { pin: "2026-07-28" } },
            extensions: hasTasks ? [tasks] : [],
            ...options,
          });
    const Transport = sdk === "v1" ? V1Transport : StreamableHTTPClientTransport;
    await client.connect(over === "http" ? await overHttp(Transport, as, server) : overStdio(as, server));
    onTestFinished(() => client.close());

    async function call(name, input = {}, { meta, ...how } = {}) {
      const params = { name, arguments: input, _meta: meta };
      return read(await (sdk === "v1" ? client.callTool(params, undefined, how) : client.callTool(params, how)));
    }

    async function list() {
      const tools = [];
      let cursor;
      do {
        const page = await client.listTools(cursor && { cursor });
        tools.push(...page.tools);
        cursor = page.nextCursor;
      } while (cursor);
      return tools;
    }

    return { client, tasks, call, list, names: async () => (await list()).map(({ name }) => name) };
  }

  return { ...served, connect, stop: () => served.server.close() };
}

/** A result, with its text and our report at hand. */
export function read(result) {
  const { _meta: meta, content } = result;
  const report = meta?.["fairlead/call"];
  const text = content.flatMap((block) => block.text ?? []).join("\n");
  return { ...result, ...report, text, wait: report?.waits?.[0]?.id };
}
