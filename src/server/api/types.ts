import type { DeliveryStatus } from "../../core/delivery.ts";
import type { JournalEvent, Principal, Reversal } from "../../core/journal/events.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import type { AgentLimits, Limits } from "../../core/limits.ts";
import type { ToolInfo } from "../../runtime/agents/tool-info.ts";
import type { Decision } from "../../runtime/inbox.ts";
import type { Attachment } from "../../runtime/inputs/attachments.ts";
import type { Approval, Proposal } from "../../runtime/policy/approvals.ts";
import type { Delivery } from "../../runtime/triggers/views.ts";
import type { RunDiff } from "../../tools/workspace/run-diff.ts";

// What goes over the wire. The schemas are held to these types, and the client is built on them.

export type { JournalEvent, Principal, Reversal, RunEvent } from "../../core/journal/events.ts";
export type { CallSummary, Run, Wait } from "../../core/journal/view.ts";
export type { Json, JsonObject } from "../../core/json.ts";
export type { Label } from "../../core/labels.ts";
export type { BudgetUnit } from "../../core/limits.ts";
export type { Screenshot } from "../../core/screenshot.ts";
export type { Role, SpendRow } from "../../core/records.ts";
export type { Approval, Proposal } from "../../runtime/policy/approvals.ts";
export type { BudgetLine } from "../../runtime/trees/budget-lines.ts";
export type { ToolInfo } from "../../runtime/agents/tool-info.ts";
export type { ToolStats } from "../../runtime/tool-stats.ts";
export type { Delivery, TriggerInfo } from "../../runtime/triggers/views.ts";
export type { FileChange } from "../../tools/workspace/types.ts";

export interface Page<Item, Cursor = string> {
  items: Item[];
  /** Present when there may be more. It is the next request's `before`, or for events its `after`. */
  next?: Cursor;
}

export type EventPage = Page<JournalEvent, number>;

/** `rootRunId` is the run to read and to follow, and `principal` is whose it is. */
export type OpenWait = Wait & { rootRunId: string; principal?: Principal };

export type InboxItem = Decision & {
  /** Why this caller may not approve or settle it. Absent if it may. */
  obstacle?: string;
};

export interface WorkspaceDiff extends RunDiff {
  /** The patch was cut at 1 MB, at the end of a line. */
  isCut: boolean;
}

export interface UndoPlan {
  reversals: Reversal[];
  /** An undo that names it is refused unless this is still the plan. */
  digest: string;
}

export interface AgentInfo {
  name: string;
  limits: AgentLimits;
  /** False of the gateway's agent. */
  canStart: boolean;
}

export interface ServerHealth {
  name: string;
  status: "up" | "down" | "disabled";
  tools: number;
  /** Why it is not up. */
  problem?: string;
}

export interface ToolList {
  items: ToolInfo[];
  warnings: string[];
  /** The agent's MCP servers, those that the config disabled included. */
  servers: ServerHealth[];
}

export interface ApprovalList {
  items: Approval[];
  proposals: Proposal[];
}

/** UTC days, as in `2026-12-25`. Both are included. */
export interface DayRange {
  from?: string;
  to?: string;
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
  /** Each word must occur, in any case, in the title, id, agent or principal. */
  search?: string;
}

export interface DeliveryQuery extends PageQuery {
  trigger?: string;
  status?: DeliveryStatus;
}

/** With what the event brought, while that is kept. */
export type WholeDelivery = Delivery & { payload?: Json; text?: string };

export interface FireBody {
  /** With one, a repeat acts once. */
  id?: string;
  type?: string;
  /** The caller's principal by default. */
  sender?: string;
  key?: string;
  payload?: unknown;
}
