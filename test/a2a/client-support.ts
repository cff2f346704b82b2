import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskState, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from "@a2a-js/sdk/server";
import { onTestFinished, vi } from "vitest";
import { remoteAgent } from "../../src/index.ts";
import { calls, open } from "../support/runs.ts";

export const until = (test) => vi.waitUntil(test, { timeout: 5000, interval: 5 });

/** What an agent's script is given for one message. */
function actionsFor({ taskId, contextId, task, userMessage }, bus) {
  const ids = { taskId, contextId };
  const partsOf = (parts) => [parts].flat().map((part) => (typeof part === "string" ? { text: part } : part));
  const message = (parts) => ({ contextId, messageId: randomUUID(), role: "ROLE_AGENT", parts: partsOf(parts) });
  let hasBegun = false;
  const begin = (state = "SUBMITTED") => {
    const fresh = {
      id: taskId,
      contextId,
      status: { state: `TASK_STATE_${state}` },
      history: [Message.toJSON(userMessage)],
    };
    if (!hasBegun) bus.publish(AgentEvent.task(task ?? Task.fromJSON(fresh)));
    hasBegun = true;
  };
  const status = (state, said?) => {
    begin();
    const update = {
      state: `TASK_STATE_${state}`,
      message: said && message(said),
      timestamp: new Date().toISOString(),
    };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status: update })));
  };
  const artifact = (parts, more = {}) => {
    begin();
    const event = { ...ids, artifact: { artifactId: "a", name: "report", parts: partsOf(parts) }, ...more };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)));
  };
  return {
    ...ids,
    text: userMessage.parts[0].content.value,
    isAnswer: task !== undefined,
    begin,
    status,
    artifact,
    finish: (parts) => [artifact(parts), status("COMPLETED")],
    say: (parts) => bus.publish(AgentEvent.message(Message.fromJSON(message(parts)))),
  };
}

/**
 * An agent on the official SDK, on loopback, that speaks only `version`. `intercept` sees each request first, and gives
 * true if it has dealt with it. `card` is laid over the card as it is served.
 */
export async function startAgent(script, { version = "1.0", streaming = false, push = false, card, intercept } = {}) {
  const requests = [];
  const received = [];
  const live = new Map();
  const context = () => new ServerCallContext({ requestedVersion: "1.0" });
  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;

  const common = {
    name: "Billing",
    description: "Looks into invoices.",
    version: "1",
    capabilities: { streaming, pushNotifications: push },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "refund", name: "Refunds", description: "Refunds an invoice.", tags: [] }],
  };
  const modern = {
    ...common,
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: version }],
  };
  const served = version === "0.3" ? { ...common, url: `${url}/rpc`, protocolVersion: "0.3.0" } : modern;
  const store = new InMemoryTaskStore();
  const handler = new DefaultRequestHandler(AgentCard.fromJSON(modern), store, {
    async execute(request, bus) {
      received.push(Message.toJSON(request.userMessage));
      const actions = actionsFor(request, bus);
      live.set(request.taskId, actions);
      await script(actions);
    },
    cancelTask: async (id) => live.get(id).status("CANCELED"),
  });
  const transport =
    version === "0.3" ? new LegacyJsonRpcTransportHandler(handler) : new JsonRpcTransportHandler(handler);

  async function serve(request, response) {
    const body = request.method === "POST" && request.url.startsWith("/rpc") ? await json(request) : undefined;
    const seen = { path: request.url, headers: request.headers, method: body?.method, body, request, response };
    requests.push(seen);
    if ((await intercept?.(seen)) === true) return;
    const reply = (value) => response.setHeader("content-type", "application/json").end(JSON.stringify(value));
    if (!body) return void reply({ ...served, ...card?.(url) });
    const result = await transport.handle(body, context());
    if (!(Symbol.asyncIterator in result)) return void reply(result);
    try {
      for await (const event of result) {
        if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
        response.write(`data: ${JSON.stringify(event)}\n\n`);
      }
      response.end();
    } catch (error) {
      reply({ jsonrpc: "2.0", id: body.id, error: JsonRpcTransportHandler.mapToJSONRPCError(error) });
    }
  }

  const taskId = () => [...live.keys()].at(-1);
  return {
    url,
    handler,
    requests,
    /** The messages that reached the agent's own code. */
    received,
    taskId,
    methods: () => requests.flatMap(({ method }) => method ?? []),
    state: async () => TaskState[(await store.load(taskId(), context())).status.state].replace("TASK_STATE_", ""),
  };
}

/** An agent that works until `release` is called. */
export async function startSlowAgent(options = {}) {
  const { promise, resolve } = Promise.withResolvers<void>();
  const agent = await startAgent(async ({ status, finish }) => {
    status("WORKING", "Reading the ledger");
    await promise;
    finish("Refunded.");
  }, options);
  return { ...agent, release: resolve };
}

/** A runtime whose model gives `billing` one task. A later one on the same store goes on from there. */
export function openCaller({ url }, options = {}, agentOptions = {}) {
  const script = [calls(["billing", { message: "Refund 42" }]), "done"];
  const tools = remoteAgent("billing", { url, pollMs: 5, ...options });
  return open(script, { tools, policy: { allow: ["billing"] }, ...agentOptions });
}

export async function outcomeOf(runtime) {
  return (await runtime.audit.events("last")).findLast(({ type }) => type === "call.finished").outcome;
}

export async function journalOf(runtime) {
  return JSON.stringify(await runtime.audit.events("last"));
}
