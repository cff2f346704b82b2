import { type Context, Hono } from "hono";
import { requireRole } from "../api/access.ts";
import { PRIVATE_HEADERS } from "../api/route.ts";
import type { Service } from "../api/service.ts";
import { SSE_HEADERS } from "../api/sse.ts";
import { readJson } from "../body.ts";
import type { ServerEnv } from "../identity.ts";
import { checked } from "../problems.ts";
import { Refusal } from "../refusal.ts";
import { agUiEncoder } from "./ag-ui/encoder.ts";
import { interruptsOf, messagesOf } from "./ag-ui/messages.ts";
import { intakeOf, readRunInput } from "./ag-ui/request.ts";
import { uiEncoder } from "./ai-sdk/encoder.ts";
import { uiMessagesOf } from "./ai-sdk/messages.ts";
import { type ChatRequest, readChatRequest } from "./ai-sdk/request.ts";
import { clientId } from "./intake.ts";
import type { Turn } from "./parts.ts";
import { respond } from "./stream.ts";
import { Thread } from "./thread.ts";
import type { Transcript } from "./transcript.ts";

/** Serves agents to chat front ends, over AG-UI and the AI SDK's UI message stream. The routes need an `identity`. */
export function frontEndRoutes(service: Service, maxBytes: number): Hono<ServerEnv> {
  const routes = new Hono<ServerEnv>();

  function admit(c: Context<ServerEnv>) {
    const [identity, request] = [c.get("identity"), c.req.raw];
    requireRole(identity, ["run"]);
    const agent = service.agentNamed(c.req.param("agent"));
    const read = (id = c.req.param("thread")) =>
      Thread.read(service, identity, agent, checked("The id of the thread", clientId, id));
    return { identity, request, read };
  }

  routes.post("/ag-ui/:agent", async (c) => {
    const caller = admit(c);
    const input = readRunInput(await readJson(caller.request, maxBytes));
    const { threadId, runId } = input;
    const thread = await caller.read(threadId);
    const { transcript } = thread;
    return respond(caller, thread, intakeOf(input, transcript), () => agUiEncoder(transcript, { threadId, runId }));
  });

  routes.get("/ag-ui/:agent/:thread/messages", async (c) => {
    const { transcript } = await admit(c).read();
    const interrupts = transcript.last?.rest ? interruptsOf(transcript) : [];
    return c.json({ ...standingOf(transcript), messages: messagesOf(transcript), interrupts }, 200, PRIVATE_HEADERS);
  });

  routes.post("/ui/:agent", async (c) => {
    const caller = admit(c);
    const chat = readChatRequest(await readJson(caller.request, maxBytes));
    const thread = await caller.read(chat.threadId);
    const { transcript } = thread;
    // Before any of its answers is stored.
    if (chat.continues) turnFor(chat, transcript);
    return respond(caller, thread, chat, () =>
      uiEncoder(transcript.tree, turnFor(chat, transcript), chat.continues?.steps),
    );
  });

  // A turn that has ended is told too: the client may have lost its connection before the end.
  routes.get("/ui/:agent/:thread/stream", async (c) => {
    const caller = admit(c);
    const thread = await caller.read();
    const { tree, last } = thread.transcript;
    if (!last) return c.body(null, 204, PRIVATE_HEADERS);
    if (caller.request.method === "HEAD") return c.body(null, 200, SSE_HEADERS);
    return respond(caller, thread, { posted: [], replies: [] }, () => uiEncoder(tree, last));
  });

  routes.get("/ui/:agent/:thread/messages", async (c) => {
    const { transcript } = await admit(c).read();
    return c.json({ ...standingOf(transcript), messages: uiMessagesOf(transcript) }, 200, PRIVATE_HEADERS);
  });

  return routes;
}

function standingOf({ tree, last }: Transcript) {
  return last && { runId: tree, status: last.rest?.status ?? "running" };
}

function turnFor({ continues, posted }: ChatRequest, { turns }: Transcript): Turn {
  const turn = turns.find(({ id, said }) => (continues ? id === continues.id : said.id === posted.at(-1)?.id));
  if (turn) return turn;
  if (!continues) throw new Refusal("usage", "`messages` must end with a message of the user's.");
  throw new Refusal("conflict", "The thread has no such reply to go on with. Load its messages again.");
}
