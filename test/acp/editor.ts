import { randomUUID } from "node:crypto";
import { PassThrough, Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { onTestFinished, vi } from "vitest";
import { projectsOf } from "../../src/cli/commands/acp.ts";
import { configFor } from "../../src/cli/config.ts";
import { createRuntime } from "../../src/index.ts";
import { serveAcp } from "../../src/server/acp/index.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";
import { Project } from "../cli/project.ts";

export const until = <T>(look: () => T) => vi.waitUntil(look, { timeout: 20_000, interval: 5 });
const text = (words: string) => ({ type: "text", text: words });
export const pick = (optionId: string) => () => ({ outcome: { outcome: "selected", optionId } });
export const dismiss = () => ({ outcome: { outcome: "cancelled" } });
/** Leaves a request on the screen until the agent takes it back. */
const ignore = ({ signal }) => new Promise((resolve) => signal.addEventListener("abort", () => resolve(dismiss())));

/** A folder whose config is `settings`, handed over in this process, on a scripted model. */
export function folder(script, { model: modelOptions, ...settings } = {}) {
  const project = new Project();
  const model = scriptedModel(script, modelOptions);
  const key = randomUUID();
  vi.stubGlobal(key, { model, retry: { initialDelayMs: 1 }, ...settings });
  project.write("fairlead.config.mts", `export default globalThis["${key}"];`);
  return Object.assign(project, { model });
}

/** The folder's runtime, as another process would have it. */
export async function elsewhere({ dir }: Project, overrides = {}) {
  const runtime = await createRuntime({ ...(await configFor({ cwd: dir })).runtimeOptions, ...overrides });
  onTestFinished(() => runtime.close());
  return runtime;
}

/** The protocol's own client, on an agent's two streams. */
export async function connect(stdin: Writable, stdout: Readable, cwd: string, how = {}) {
  const seen = { updates: [], asked: [], forms: [], permit: how.permit ?? ignore };
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void seen.updates.push(params.update))
    .onRequest("session/request_permission", (context) => {
      seen.asked.push({ ...context.params, signal: context.signal });
      return seen.permit(context);
    })
    .onRequest("elicitation/create", ({ params }) => (seen.forms.push(params), how.fill(params)))
    .connect(ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout)));
  const clientCapabilities = how.capabilities ?? {};
  const greeting = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
  const of = (kind: string) => seen.updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  const session = (sessionId: string) => ({
    id: sessionId,
    prompt: async (...blocks) => {
      const prompt = blocks.map((block) => (typeof block === "string" ? text(block) : block));
      return (await agent.request("session/prompt", { sessionId, prompt })).stopReason;
    },
    cancel: () => agent.notify("session/cancel", { sessionId }),
  });
  return Object.assign(seen, {
    agent,
    greeting,
    of,
    said: (kind = "agent_message_chunk") =>
      of(kind)
        .map(({ content }) => content.text)
        .join(""),
    /** Each call, with its updates applied. */
    calls: () =>
      of("tool_call").map((call) =>
        Object.assign({}, call, ...of("tool_call_update").filter(({ toolCallId }) => toolCallId === call.toolCallId)),
      ),
    start: async (mcpServers = []) => session((await agent.request("session/new", { cwd, mcpServers })).sessionId),
    load: async (sessionId: string, method = "session/load", mcpServers = []) => {
      await agent.request(method, { sessionId, cwd, mcpServers });
      return session(sessionId);
    },
  });
}

/** An editor on the command's own code, in this process. `quit` closes the agent's input. */
export async function edit({ dir }: Project, { flags = {}, ...how } = {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serveAcp(projectsOf(flags), { input, output, user: "dana" });
  const quit = () => (input.end(), served);
  onTestFinished(quit);
  return Object.assign(await connect(input, output, dir, how), { quit });
}
