import {
  type CallToolRequest,
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  ProtocolError,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { declaresTasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { FairleadError } from "../../core/errors.ts";
import { shorten, suggest } from "../../core/text.ts";
import type { Relayed } from "../../runtime/relay/relay.ts";
import type { Stay } from "../../runtime/relay/stay.ts";
import { legacyTaskOf } from "./legacy-tasks.ts";
import { type Menu, outagesOf } from "./menu.ts";
import { callerOf, relayAsking } from "./passthrough/index.ts";
import { invalid, protocolErrorOf, type Shortfall, shortfallOfError } from "./report.ts";
import { errorResult, toResult } from "./results.ts";
import type { Session } from "./session.ts";
import { handOver, stayOf } from "./stay.ts";
import { isOver, taskOf } from "./tasks.ts";

/** Where in a request's `_meta` a client names its call. */
const KEY_FIELD = "fairlead/idempotencyKey";
const MAX_KEY_LENGTH = 200;
/** Well inside the minute that most clients allow a request. */
const PATIENCE_MS = 30_000;

interface Request {
  params: CallToolRequest["params"];
  context: ServerContext;
  menu: Menu;
}

/** Answers `tools/call`. */
export async function callTool(
  session: Session,
  server: Server,
  request: Request,
): Promise<CallToolResult | InputRequiredResult> {
  const { params, context, menu } = request;
  // A 2025 client that asks for a task can take nothing else, so its refusals are errors of the protocol.
  const wantsTask = !context.mcpReq.envelope && "task" in params;
  const refuse = (shortfall: Shortfall) => {
    if (wantsTask) throw protocolErrorOf(shortfall);
    return errorResult(shortfall);
  };
  const entry = menu.tools.get(params.name);
  if (!entry) return refuse(outageOf(session, menu, params.name));

  try {
    session.admit?.();
    const isTask = wantsTask || declaresTasksExtension(context);
    const { runtime, relay, agent, principal, workspace } = session;
    const idempotencyKey = keyOf(context);
    const call = {
      agent,
      principal,
      workspace,
      tool: entry.name,
      input: params.arguments ?? {},
      idempotencyKey,
      isTask,
    };
    if (wantsTask) {
      const started = await relay.call({ ...call, caller: { can: [] } }, { holdMs: 0, maxMs: session.holdMs });
      return { content: [], task: legacyTaskOf(session, started) };
    }

    const stay = stayOf(session, context);
    if (isTask && !stay.onEvent) stay.maxMs = PATIENCE_MS;
    const first = await relayAsking(runtime, relay, { ...call, caller: callerOf(server, context) }, stay, context);
    if (isInputRequiredResult(first)) return first;
    if (isTask && !isOver(first)) return { content: [], resultType: "task", ...taskOf(session, first) };
    const relayed = await outwaitTimers(session, first, stay);
    const { outputSchema } = entry.summary;
    const result = server.projectCallToolResult(toResult(session, relayed, outputSchema), outputSchema);
    handOver(session, context, relayed);
    return result;
  } catch (error) {
    if (error instanceof ProtocolError) throw error;
    return refuse(shortfallOfError(session, error));
  }
}

/** Throws for a name that no outage explains, in the same words whether the tool is hidden or does not exist. */
function outageOf({ server }: Session, { tools, outages }: Menu, name: string): Shortfall {
  const shown = shorten(name, 200);
  const own = server === undefined ? outagesOf(name.split("__", 1)[0] ?? "", outages) : outages;
  const causes = own.map(({ message }) => message);
  if (causes.length > 0) {
    // No retry links an account.
    const kind = causes.some((cause) => cause.includes("has no account linked")) ? "permission" : "transient";
    return {
      report: { status: "error", kind },
      text: `Not run: \`${shown}\` is not available now. ${causes.join(" ")}`,
    };
  }
  throw invalid(`No tool named \`${shown}\`.${suggest(shown, tools.keys())}`);
}

function keyOf({ mcpReq: { _meta: meta } }: ServerContext): string | undefined {
  const key = meta?.[KEY_FIELD];
  if (key === undefined || (typeof key === "string" && key !== "" && key.length <= MAX_KEY_LENGTH)) return key;
  throw new FairleadError("usage", `\`${KEY_FIELD}\` in \`_meta\` must be text of 1 to ${MAX_KEY_LENGTH} characters.`);
}

/** A call that only sleeps, as between two looks at a server's task, needs nobody. Its client stays for the result. */
async function outwaitTimers({ relay, principal }: Session, first: Relayed, stay: Stay): Promise<Relayed> {
  const deadline = Date.now() + PATIENCE_MS;
  let relayed = first;
  while (relayed.run.status === "waiting" && !stay.signal?.aborted && Date.now() < deadline) {
    const { id, waits } = relayed.run;
    const due = Math.min(...waits.map((wait) => (wait.kind === "timer" ? Date.parse(wait.until) : NaN)));
    if (!(due < deadline)) break;
    relayed = await relay.follow(id, principal, { ...stay, holdMs: Math.max(0, due - Date.now()) + 100 });
  }
  return relayed;
}
