import type { JournalEvent, Principal, Reversal } from "../../core/journal/events.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import type { AgentLimits, Limits } from "../../core/limits.ts";
import type { Attachment } from "../../runtime/attachments.ts";
import type { ToolInfo } from "../../runtime/tool-info.ts";

// What goes over the wire. The schemas are held to these types, and the client is built on them.

export interface Page<Item, Cursor = string> {
  items: Item[];
  /** Present when there may be more. It is the next request's `before`, or for events its `after`. */
  next?: Cursor;
}

export type EventPage = Page<JournalEvent, number>;

/** `rootRunId` is the run to read and to follow, and `principal` is whose it is. */
export type OpenWait = Wait & { rootRunId: string; principal?: Principal };

export interface UndoPlan {
  reversals: Reversal[];
  /** An undo that names it is refused unless this is still the plan. */
  digest: string;
}

export interface AgentInfo {
  name: string;
  limits: AgentLimits;
}

export interface ToolList {
  items: ToolInfo[];
  warnings: string[];
}

export interface Account {
  server: string;
  linked: boolean;
  scopes: string[];
}

export type Artifact = NonNullable<Run["artifacts"]>[number];

export interface Said {
  /** `data` is base64. */
  attachments?: (Attachment & { data: string })[];
  limits?: Limits;
}

export interface StartBody extends Said {
  /** The server's first agent by default. */
  agent?: string;
  prompt: string;
  context?: unknown;
}

export interface MessageBody extends Said {
  message: string;
}

export interface ApproveBody {
  input?: unknown;
  clear?: string;
  for?: "once" | "run" | "always";
  pattern?: string | string[];
  when?: Record<string, unknown>;
  expiresInMs?: number;
}

export interface PageQuery {
  before?: string;
  limit?: number;
}

export interface WaitQuery extends PageQuery {
  agent?: string;
  principal?: string;
}

export interface RunQuery extends WaitQuery {
  status?: Run["status"];
  hasOpenWait?: boolean;
  hasUnsettled?: boolean;
}
