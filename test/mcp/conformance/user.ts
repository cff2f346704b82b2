// Uses a scenario's server as a person would: logs in when told to, calls every tool through the gate, and answers
// its questions. The scenario's name only chooses client credentials, and whether to await the listening stream.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join } from "node:path";
import { agent, createRuntime, type Json, mcpServer, type Run, type Runtime } from "../../../src/index.ts";
import { scriptedModel } from "../../../src/testing/index.ts";
import { mcpLogin, type OAuthOptions } from "../../../src/tools/mcp/oauth/index.ts";
import { browse } from "../../fixtures/oauth/browser.ts";

/** The address that the kit expects of a client with a metadata document. Nothing fetches it. */
const CLIENT_DOCUMENT = "https://conformance-test.local/client-metadata.json";
const ECHO = "s__json_schema_echo";
const MAX_LOGINS = 3;

export interface Scenario {
  name: string;
  url: string;
  context: {
    client_id?: string;
    client_secret?: string;
    private_key_pem?: string;
    signing_algorithm?: OAuthOptions["algorithm"];
    issuer?: string;
    toolCalls?: { name: string; arguments: Json }[];
  };
}

/** Throws what stopped it. */
export async function useServer({ name, url, context }: Scenario, folder: string): Promise<void> {
  const oauth: OAuthOptions = {
    stateDir: join(folder, ".fairlead"),
    grant: name.includes("client-credentials") ? "client_credentials" : undefined,
    clientId: context.client_id,
    clientSecret: context.client_secret,
    privateKey: context.private_key_pem,
    algorithm: context.signing_algorithm,
    issuer: context.issuer,
    clientMetadataUrl: CLIENT_DOCUMENT,
  };
  const server = { url, oauth, connectTimeoutMs: 120_000 };
  // That scenario takes any GET after the call for the reconnection, so the one that opens the listening stream must be over.
  const ready = name === "sse-retry" ? getAnswered(url) : undefined;
  for (let logins = 0; ; logins++) {
    const problems = await callEveryTool(mcpServer("s", server), context.toolCalls, ready);
    if (problems.length === 0) return;
    const advice = /`fairlead mcp login s((?: --scope \S+)*)`/.exec(problems.join("\n"));
    if (!advice || logins === MAX_LOGINS) throw new Error(problems.join("\n"));
    await mcpLogin("s", server, { onUrl: browse, scopes: advice[1]?.split(" --scope ").slice(1) });
  }
}

function getAnswered(url: string) {
  return new Promise<void>((resolve) => {
    const look = ({ request }) => {
      if (request.method !== "GET" || String(request.origin) !== new URL(url).origin) return;
      unsubscribe("undici:request:headers", look);
      resolve();
    };
    subscribe("undici:request:headers", look);
  });
}

async function callEveryTool(
  toolset: ReturnType<typeof mcpServer>,
  wanted: Scenario["context"]["toolCalls"],
  ready?: Promise<void>,
) {
  const user = agent({ name: "user", model: scriptedModel([]), tools: toolset, policy: { default: "allow" } });
  await using runtime = await createRuntime({ agents: [user], store: ":memory:" });
  const { tools, outages } = await runtime.tools(user);
  await ready;
  const calls =
    wanted?.map((call) => ({ name: `s__${call.name}`, input: call.arguments })) ??
    callsOf(tools.filter(({ name }) => name.startsWith("s__")));
  // All are started before any is answered, so that one call's state could leak into another.
  const runs: Run[] = [];
  for (const { name, input } of calls) runs.push(await runtime.call(user, name, input));
  const rested = await Promise.all(runs.map((run) => answerAll(runtime, run)));
  return [...outages, ...rested.flatMap((run) => (run.status === "done" ? [] : (run.reason ?? run.status)))];
}

/** One scenario has a tool to which the other's schema is to be sent back, as the client holds it. */
function callsOf(tools: { name: string; inputSchema: Json }[]) {
  const other = tools.find(({ name }) => name !== ECHO);
  if (other && tools.some(({ name }) => name === ECHO)) return [{ name: ECHO, input: { schema: other.inputSchema } }];
  return tools.map(({ name, inputSchema }) => ({ name, input: sample(inputSchema) }));
}

async function answerAll(runtime: Runtime, run: Run): Promise<Run> {
  const [wait] = run.waits;
  if (wait?.kind !== "question") return run;
  return answerAll(runtime, await runtime.answer(wait.id, sample(wait.schema)));
}

/** The least value that a simple schema takes. */
function sample(schema): Json {
  if (schema?.enum) return schema.enum[0];
  if (schema?.type !== "object") return { number: 2, integer: 2, boolean: true, array: [] }[schema?.type] ?? "a";
  return Object.fromEntries((schema.required ?? []).map((key: string) => [key, sample(schema.properties?.[key])]));
}
