import { z } from "@hono/zod-openapi";
import type { Cause, JournalEvent } from "../../core/journal/events.ts";
import type { Run, Wait } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import { BUDGET_UNITS } from "../../core/limits.ts";
import { budget, limits } from "./requests.ts";
import type {
  AgentInfo,
  Approval,
  ApprovalList,
  BudgetLine,
  InboxItem,
  OpenWait,
  Screenshot,
  SpendRow,
  ToolList,
  ToolStats,
  UndoPlan,
  WorkspaceDiff,
} from "./types.ts";

/** The keys of every member of a union, and below them, as dotted paths. Free-form JSON has none. */
type Paths<T> = Json extends T
  ? never
  : T extends readonly (infer Item)[]
    ? Paths<Item>
    : T extends object
      ? string extends keyof T
        ? never
        : { [Key in keyof T & string]-?: Key | `${Key}.${Paths<Required<T>[Key]>}` }[keyof T & string]
      : never;

/** Compiles only if the schema takes every `T`, and names each of its fields. */
function describing<T>() {
  return <Schema extends z.ZodType>(
    schema: Schema &
      ([T] extends [z.infer<Schema>] ? unknown : "the schema refuses some values") &
      ([Paths<T>] extends [Paths<z.infer<Schema>>] ? unknown : { lacks: Exclude<Paths<T>, Paths<z.infer<Schema>>> }),
  ): Schema => schema;
}

const json = z.unknown().describe("Any JSON value.");
const jsonObject = z.record(z.string(), z.unknown());
const time = z.iso.datetime();
const texts = z.array(z.string());
const principal = z.object({ id: z.string() }).openapi("Principal");
const call = z.object({ id: z.string(), tool: z.string(), input: json }).openapi("Call");
const agreement = z.object({ agreed: z.int(), asked: z.int() });
const label = z.object({ kind: z.enum(["untrusted", "private"]), source: z.string() });
const evidence = z.object({ command: z.string(), passed: z.boolean(), tree: z.string() });
const tokens = z.object({
  inputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  outputTokens: z.number(),
});

const CAUSES = [
  ...BUDGET_UNITS,
  "per-day",
  "corrections",
  "repeats",
  "denials",
  "output",
  "refusal",
  "cancelled",
  "interrupted",
  "unavailable",
  "workspace",
  "crashes",
  "mismatch",
  "model",
  "tool",
  "undo",
  "internal",
] as const satisfies Cause[];

function waitWith<More extends z.ZodRawShape>(more: More) {
  const common = {
    id: z.string(),
    runId: z.string().describe("The run that waits, which may be a descendant."),
    origin: texts.describe("The agents from the root down to the one that waits."),
    ...more,
  };
  return z.discriminatedUnion("kind", [
    z.object({
      ...common,
      kind: z.literal("approval"),
      tool: z.string(),
      input: json,
      reason: z.string(),
      preview: z.string().optional(),
      hasScreenshot: z.literal(true).optional(),
      place: jsonObject.optional(),
      unsettled: z.array(call).optional().describe("The unknown writes that this call may repeat."),
      outward: z.object({ destinations: texts, labels: z.array(label) }).optional(),
      approvers: texts.optional(),
      expiresAt: time.optional(),
    }),
    z.object({ ...common, kind: z.literal("question"), question: z.string(), schema: jsonObject.optional() }),
    z
      .object({ ...common, kind: z.literal("caller"), tool: z.string(), input: json })
      .describe("A call through the gateway that is approved, and runs when its client repeats it."),
    z.object({
      ...common,
      kind: z.literal("timer"),
      until: time,
      reason: z.string(),
      signal: z.string().optional().describe("A signal of this name ends it sooner."),
    }),
  ]);
}

const wait = describing<Wait>()(waitWith({}).openapi("Wait"));

export const openWait = describing<OpenWait>()(
  waitWith({ rootRunId: z.string(), principal: principal.optional() }).openapi("OpenWait"),
);

const [approvalWait, questionWait] = waitWith({}).options;

const decision = z.object({
  id: z.string().describe("The wait's, or the call's."),
  run: z.object({ id: z.string(), title: z.string(), agent: z.string(), principal: principal.optional() }),
  origin: texts.describe("The agents from the root down to the one that asked."),
  parents: z
    .array(z.object({ id: z.string(), tool: z.string() }))
    .describe("The calls that it was made inside, outermost first."),
  since: time,
  labels: z.array(label).describe("What its proposer had read."),
  said: z.string().optional().describe("What the model last said before it asked."),
  tool: z.object({ description: z.string(), inputSchema: jsonObject }).optional(),
  obstacle: z.string().optional().describe("Why you may not approve or settle it."),
});

export const inboxItem = describing<InboxItem>()(
  z
    .discriminatedUnion("kind", [
      decision.extend({
        kind: z.literal("approval"),
        wait: approvalWait,
        covers: z.string().optional().describe("What a standing approval would cover."),
      }),
      decision.extend({ kind: z.literal("question"), wait: questionWait }),
      decision.extend({
        kind: z.literal("unsettled"),
        call,
        reason: z.string().describe("Why the outcome is unknown."),
      }),
    ])
    .openapi("InboxItem"),
);

export const screenshot = describing<Screenshot>()(
  z
    .object({
      mediaType: z.enum(["image/png", "image/jpeg"]),
      data: z.string().describe("Base64."),
      target: z
        .object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() })
        .optional()
        .describe("What the call would act on, in the picture's pixels."),
    })
    .openapi("Screenshot"),
);

export const artifact = z.object({ path: z.string(), bytes: z.int() }).openapi("Artifact");

export const run = describing<Run>()(
  z
    .object({
      id: z.string(),
      agent: z.string(),
      title: z.string().describe("Its first message on one line, or the tool of a lone call."),
      principal: principal.optional(),
      createdAt: time,
      updatedAt: time,
      status: z.enum(["running", "waiting", "done", "stopped", "failed"]),
      text: z.string().describe("The model's answer, or the last thing that it said."),
      output: json.optional().describe("The answer as the agent's schema reads it, or the result of a lone call."),
      cause: z.enum(CAUSES).optional().describe("Why it stopped or failed."),
      reason: z.string().optional(),
      report: z.object({ finished: z.array(call), remaining: z.array(call), next: texts }).optional(),
      waits: z.array(wait),
      unsettled: z.array(call).describe("Writes whose outcome is unknown."),
      usage: tokens.extend({ usd: z.number().nullable() }),
      unconfirmedUsd: z.number().optional(),
      cache: z.object({ hitRate: z.number(), savedUsd: z.number().nullable() }).optional(),
      agreement: z.object({ last: agreement, lowest: agreement }).optional(),
      confidence: z.object({ level: z.enum(["high", "medium", "low"]), reasons: texts }).optional(),
      warnings: texts.optional(),
      artifacts: z.array(artifact).optional(),
      evidence: z.array(evidence).optional(),
      worktree: z.object({ path: z.string(), base: z.string() }).optional(),
      undo: z
        .object({ reversed: z.array(call), notReversed: z.array(z.object({ ...call.shape, reason: z.string() })) })
        .optional(),
    })
    .openapi("Run"),
);

const event = z
  .object({
    type: z.string().describe("Such as `call.started`. The other fields depend on it, and new types may be added."),
    run: z.string(),
    cursor: z.int().describe("Its place in the journal, from 1."),
    at: z.number().describe("Milliseconds since 1970."),
  } satisfies Record<Exclude<keyof JournalEvent, "charges">, z.ZodType>)
  .openapi("Event", { additionalProperties: true });

export const undoPlan = describing<UndoPlan>()(
  z
    .object({
      reversals: z.array(
        z.object({
          call: z.string(),
          tool: z.string(),
          input: json,
          by: z.object({ tool: z.string(), input: json }).optional().describe("The call that reverses it."),
          denied: z.string().optional().describe("Why a rule will stop the undo here."),
          obstacle: z.string().optional().describe("Why it cannot be reversed."),
        }),
      ),
      digest: z.string(),
    })
    .openapi("UndoPlan"),
);

export const agent = describing<AgentInfo>()(
  z
    .object({
      name: z.string(),
      limits: z.object({ ...limits.shape, perDay: budget.optional() }),
      canStart: z.boolean(),
    })
    .openapi("Agent"),
);

const tool = z
  .object({
    name: z.string(),
    description: z.string(),
    inputSchema: jsonObject,
    outputSchema: jsonObject.optional(),
    examples: z.array(json).optional(),
    exposure: z.enum(["direct", "deferred", "code"]),
    effect: z.enum(["read", "local", "write", "none"]),
    action: z.enum(["allow", "ask", "deny"]).describe("What the rules do with a call, but for `exceptions`."),
    rule: z.string().describe("Why `action` is what it is."),
    exceptions: texts,
    untrusted: z.boolean(),
    private: z.boolean(),
    outward: z.boolean(),
  })
  .openapi("Tool");

const serverHealth = z
  .object({
    name: z.string(),
    status: z.enum(["up", "down", "disabled"]),
    tools: z.int(),
    problem: z.string().optional(),
  })
  .openapi("ServerHealth");

export const toolList = describing<ToolList>()(
  z.object({ items: z.array(tool), warnings: texts, servers: z.array(serverHealth) }),
);

export const toolStats = describing<ToolStats>()(
  z
    .object({
      tool: z.string(),
      calls: z.int(),
      succeeded: z.int(),
      errors: z
        .object({
          transient: z.int(),
          input: z.int(),
          logic: z.int(),
          permission: z.int(),
          contract: z.int(),
          fatal: z.int(),
        })
        .partial(),
      unknown: z.int(),
      cancelled: z.int(),
      latency: z.object({ p50Ms: z.number(), p95Ms: z.number() }).optional(),
      approved: z.int(),
      edited: z.int(),
      denied: z.int(),
      blocked: z.int(),
      granted: z.int(),
      undone: z.int(),
    })
    .openapi("ToolStats"),
);

const reach = z.object({
  id: z.string(),
  agent: z.string(),
  principal: z.string().optional(),
  tool: z.string(),
  covers: z.string().describe("The calls that it is for, in the words of rules."),
});

export const approval = describing<Approval>()(
  reach
    .extend({
      run: z.string().optional().describe("The root run that it is limited to."),
      by: z.string().optional(),
      createdAt: time,
      expiresAt: time.optional(),
      isEarned: z.boolean(),
    })
    .openapi("Approval"),
);

const proposal = reach.extend({ streak: z.int(), approvers: texts.optional() }).openapi("Proposal");

export const approvalList = describing<ApprovalList>()(
  z.object({ items: z.array(approval), proposals: z.array(proposal) }),
);

export const budgetLine = describing<BudgetLine>()(
  z
    .object({
      scope: z.enum(["run", "day"]),
      unit: z.enum(BUDGET_UNITS),
      limit: z.number(),
      spent: z.number().describe("Open reservations included."),
    })
    .openapi("BudgetLine"),
);

export const spendRow = describing<SpendRow>()(
  tokens
    .extend({
      day: z.iso.date(),
      agent: z.string(),
      model: z.string().describe("The model's id, or for a priced tool `tool:NAME`."),
      principal: z.string().optional(),
      usd: z.number(),
      requests: z.int(),
      unpriced: z.int().describe("How many of the requests had no known price, and so are not in `usd`."),
    })
    .openapi("SpendRow"),
);

export const workspaceDiff = describing<WorkspaceDiff>()(
  z
    .object({
      patch: z.string().describe("A unified git patch."),
      isCut: z.boolean().describe("The patch was cut at 1 MB, at the end of a line."),
      changes: z.array(z.object({ path: z.string(), change: z.enum(["added", "modified", "deleted"]) })),
      evidence: z.array(evidence.extend({ stale: z.boolean() })),
    })
    .openapi("WorkspaceDiff"),
);

export const identity = z.object({ principal, roles: z.array(z.enum(["run", "approve", "admin"])).readonly() });

export const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) }).openapi("Error");

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item) });
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return listOf(item).extend({ next: z.string().optional().describe("The `before` of the next page.") });
}

export const eventPage = listOf(event).extend({ next: z.int().optional().describe("The `after` of the next page.") });
