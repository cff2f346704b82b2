import { Readable, Writable } from "node:stream";
import {
  agent,
  type AgentCapabilities,
  type AgentContext,
  type ClientCapabilities,
  type McpServer,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type ResumeSessionRequest,
} from "@agentclientprotocol/sdk";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { Source } from "../../core/journal/events.ts";
import type { Store } from "../../core/store.ts";
import { version } from "../../version.ts";
import { checkFolder, listSessions, type Selection, sourceOfSession } from "./catalog.ts";
import type { Project } from "./context.ts";
import { Session } from "./session.ts";

/** How a folder's config and store are found. */
export interface Projects {
  /** `source` is how the session's run was started, if it has been. */
  open(cwd: string, servers: McpServer[], source?: Source): Promise<Project>;
  /** It needs no key, and creates nothing. */
  look<T>(cwd: string, work: (store: Store, selection: Selection) => Promise<T>): Promise<T>;
}

export interface AcpOptions {
  input: Readable;
  output: Writable;
  user: string | undefined;
  signal?: AbortSignal;
}

const CAPABILITIES: AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {}, resume: {}, close: {} },
};

/** Serves one editor, and resolves when its input ends, its output breaks or the signal aborts. Runs are left resumable. */
export async function serveAcp(projects: Projects, { input, output, user, signal }: AcpOptions): Promise<void> {
  const sessions = new Map<string, Session>();
  const pending = new Set<Promise<unknown>>();
  let capabilities: ClientCapabilities = {};

  const handled =
    <Context, Response>(handler: (context: Context) => Promise<Response>) =>
    (context: Context) => {
      const response = handler(context).catch((error: unknown) => Promise.reject(requestErrorOf(error)));
      const forget = () => pending.delete(response);
      pending.add(response);
      response.then(forget, forget);
      return response;
    };

  function sessionOf(id: string): Session {
    const session = sessions.get(id);
    if (!session) throw RequestError.sessionNotFound(id);
    return session;
  }

  async function close(id: string): Promise<void> {
    const session = sessions.get(id);
    sessions.delete(id);
    await session?.close();
  }

  async function add(id: string, client: AgentContext, project: Project, recall: "replay" | "silent"): Promise<void> {
    while (sessions.has(id)) await close(id);
    if (connection.signal.aborted) return project.close();
    const session = new Session(id, { client, capabilities, user }, project);
    sessions.set(id, session);
    await session.recall(recall);
    setImmediate(() => session.greet());
  }

  async function reopen(request: ResumeSessionRequest, client: AgentContext, recall: "replay" | "silent") {
    const { sessionId, cwd, mcpServers = [] } = request;
    checkFolder(cwd);
    const source = await projects.look(cwd, (store, selection) => sourceOfSession(store, selection, sessionId));
    if (!source) throw RequestError.sessionNotFound(sessionId);
    await add(sessionId, client, await projects.open(cwd, mcpServers, source), recall);
    return {};
  }

  const connection = agent({ name: "fairlead" })
    .onRequest("initialize", ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      const agentInfo = { name: "fairlead", title: "Fairlead", version };
      return { protocolVersion: PROTOCOL_VERSION, agentCapabilities: CAPABILITIES, agentInfo, authMethods: [] };
    })
    .onRequest(
      "session/new",
      handled(async ({ params, client }) => {
        checkFolder(params.cwd);
        const project = await projects.open(params.cwd, params.mcpServers);
        const sessionId = project.runtime.internals.host.clock.id("run");
        await add(sessionId, client, project, "silent");
        return { sessionId };
      }),
    )
    .onRequest(
      "session/load",
      handled(({ params, client }) => reopen(params, client, "replay")),
    )
    .onRequest(
      "session/resume",
      handled(({ params, client }) => reopen(params, client, "silent")),
    )
    .onRequest(
      "session/list",
      handled(async ({ params }) => {
        const cwd = params.cwd ?? process.cwd();
        checkFolder(cwd);
        return projects.look(cwd, (store, selection) => listSessions(store, selection, params.cursor ?? undefined));
      }),
    )
    .onRequest(
      "session/prompt",
      handled(async ({ params, signal: withdrawn }) => {
        const session = sessionOf(params.sessionId);
        // The signal also aborts when the connection ends, which must not cancel the run.
        const cancel = () => connection.signal.aborted || void session.cancel().catch(() => {});
        withdrawn.addEventListener("abort", cancel);
        return session.prompt(params.prompt).finally(() => withdrawn.removeEventListener("abort", cancel));
      }),
    )
    .onRequest(
      "session/close",
      handled(({ params }) => close(params.sessionId)),
    )
    .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(output), Readable.toWeb(input)));

  const hangUp = () => connection.close();
  signal?.addEventListener("abort", hangUp);
  output.on("error", hangUp);
  await connection.closed;
  signal?.removeEventListener("abort", hangUp);
  await Promise.allSettled([...sessions.keys()].map(close));
  await Promise.allSettled(pending);
}

/** Editors show an error's message and little else, so that is where the cause goes. */
function requestErrorOf(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  const isRefusal = error instanceof FairleadError && error.code !== "store";
  const { code } = isRefusal ? RequestError.invalidParams() : RequestError.internalError();
  return new RequestError(code, messageOf(error));
}
