import type { ContentBlock, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Delta, JournalEvent, RunEvent } from "../../core/journal/events.ts";
import { formatDuration } from "../../display/duration.ts";
import { PLAN_CHECK, PLAN_TOOLS } from "../../display/plan.ts";
import { type Call, describeCall, resultContent, textContent } from "./calls.ts";
import { code, fenced } from "./markdown.ts";
import { PlanProgress } from "./plan.ts";

type EventOf<Type> = Extract<JournalEvent, { type: Type }>;

const EMBEDDED = /<untrusted-data id="(\w{12})">\n(.*?)\n<\/untrusted-data id="\1">/gs;

/** Fairlead's own words, in Markdown. Some editors join chunks whatever their ids, hence the blank lines. */
export function remark(markdown: string): SessionUpdate {
  const content = { type: "text", text: `\n\n${markdown}\n\n` } as const;
  return { sessionUpdate: "agent_message_chunk", messageId: crypto.randomUUID(), content };
}

export function warning(text: string): SessionUpdate {
  return { sessionUpdate: "notice", severity: "warning", title: text };
}

/** Turns a tree's events into what an editor shows. A replay and a live run pass through the same code. */
export class Narrator {
  /** The text of a message that the editor sent, and so already shows. */
  sent: string | undefined;

  readonly #tree: string;
  readonly #calls = new Map<string, Call>();
  readonly #runs = new Map<string, Pick<Call, "root" | "agent">>();
  readonly #plan = new PlanProgress();
  #workspace: string;
  /** The reply that is on its way: the cursor of its request, and what has been shown of it. */
  #reply: { cursor: number; shown: string } | undefined;

  constructor(tree: string, workspace: string) {
    this.#tree = tree;
    this.#workspace = workspace;
  }

  call(id: string): Call | undefined {
    return this.#calls.get(id);
  }

  tell(event: RunEvent): SessionUpdate[] {
    if (!("at" in event)) return this.#stream(event);
    const said = event.run === this.#tree ? this.#converse(event) : [];
    return [...said, ...this.#work(event), ...this.#plan.apply(event)];
  }

  #stream({ type, run, call = "", cursor, text }: Delta): SessionUpdate[] {
    if (type === "progress.delta") return this.#update(call, { content: [textContent(fenced(text))] });
    const reply = this.#reply;
    if (run !== this.#tree || !reply || cursor < reply.cursor) return [];
    if (type === "reasoning.delta")
      return [{ sessionUpdate: "agent_thought_chunk", ...this.#chunk(`${reply.cursor}.thought`, text) }];
    reply.shown += text;
    return this.#say(reply.cursor, text);
  }

  #converse(event: JournalEvent): SessionUpdate[] {
    switch (event.type) {
      case "message.received":
        return this.#echo(event);
      case "model.requested":
        this.#reply = { cursor: event.cursor, shown: "" };
        return [];
      case "model.replied": {
        const { cursor, shown } = this.#reply ?? { cursor: event.cursor, shown: "" };
        this.#reply = undefined;
        if (event.text.startsWith(shown)) return this.#say(cursor, event.text.slice(shown.length));
        return this.#say(event.cursor, `\n\n${event.text}`);
      }
      case "model.failed": {
        const wasShown = Boolean(this.#reply?.shown);
        this.#reply = undefined;
        if (event.retryAt === undefined) return [];
        const retry = `The request failed, and is tried again in ${formatDuration(event.retryAt - event.at)}.`;
        return [wasShown ? remark(`That reply was cut off. ${retry}`) : warning(`${retry} ${event.message}`)];
      }
      case "history.compacted":
        return [{ sessionUpdate: "notice", severity: "info", title: "The history was compacted." }];
      default:
        return [];
    }
  }

  #echo({ text, images = [], files = [], cursor }: EventOf<"message.received">): SessionUpdate[] {
    if (text === this.sent) {
      this.sent = undefined;
      return [];
    }
    const contents: ContentBlock[] = [
      { type: "text", text: text.replace(EMBEDDED, (_whole, _id, content: string) => fenced(content)) },
      ...images.map(({ mediaType, data }) => ({ type: "image", mimeType: mediaType, data }) as const),
      ...files.map(({ name }) => ({ type: "text", text: `\n\nAttached: ${code(name ?? "a PDF")}` }) as const),
    ];
    const messageId = `${this.#tree}.${cursor}`;
    return contents.map((content) => ({ sessionUpdate: "user_message_chunk", messageId, content }));
  }

  #work(event: JournalEvent): SessionUpdate[] {
    switch (event.type) {
      case "run.started": {
        const parent = this.#calls.get(event.parent ?? "");
        if (parent) this.#runs.set(event.run, { agent: event.agent, root: event.worktree ?? parent.root });
        return [];
      }
      case "call.proposed": {
        const { tool, input } = event;
        if (tool === PLAN_TOOLS || tool === PLAN_CHECK) return [];
        const call = { tool, input, root: this.#workspace, ...this.#runs.get(event.run) };
        this.#calls.set(event.call, call);
        return [{ sessionUpdate: "tool_call", toolCallId: event.call, status: "pending", ...describeCall(call) }];
      }
      case "call.started":
        return this.#start(event);
      case "call.recorded":
        if (event.fact.type === "worktree" && event.run === this.#tree) this.#moveTo(event.fact.path);
        return [];
      case "call.finished": {
        const call = this.#calls.get(event.call);
        const status = event.outcome.status === "ok" ? "completed" : "failed";
        const updates = call ? this.#update(event.call, { status, content: resultContent(call, event.outcome) }) : [];
        this.#calls.delete(event.call);
        return updates;
      }
      case "warning.raised":
        return [warning(event.message)];
      default:
        return [];
    }
  }

  /** An approver may have edited the arguments, so the call is described afresh. */
  #start({ call: id, input, attempt }: EventOf<"call.started">): SessionUpdate[] {
    const call = this.#calls.get(id);
    if (!call) return [];
    call.input = input;
    const described = describeCall(call);
    const kind = described.kind === "other" && attempt?.effect === "read" ? "read" : described.kind;
    return this.#update(id, { ...described, kind, status: "in_progress", content: [] });
  }

  #moveTo(worktree: string): void {
    for (const call of this.#calls.values()) if (call.root === this.#workspace) call.root = worktree;
    this.#workspace = worktree;
  }

  #update(toolCallId: string, change: Omit<ToolCallUpdate, "toolCallId">): SessionUpdate[] {
    return this.#calls.has(toolCallId) ? [{ sessionUpdate: "tool_call_update", toolCallId, ...change }] : [];
  }

  #say(cursor: number, text: string): SessionUpdate[] {
    return text === "" ? [] : [{ sessionUpdate: "agent_message_chunk", ...this.#chunk(cursor, text) }];
  }

  #chunk(place: number | string, text: string) {
    return { messageId: `${this.#tree}.${place}`, content: { type: "text", text } } as const;
  }
}
