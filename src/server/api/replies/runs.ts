import { z } from "@hono/zod-openapi";
import type { Cause, JournalEvent } from "../../../core/journal/events.ts";
import type { Run } from "../../../core/journal/view.ts";
import { BUDGET_UNITS } from "../../../core/limits.ts";
import type { UndoPlan, WorkspaceDiff } from "../types.ts";
import { describing } from "./describing.ts";
import { call, evidence, json, listOf, principal, texts, time, tokens } from "./parts.ts";
import { wait } from "./waits.ts";

const agreement = z.object({ agreed: z.int(), asked: z.int() });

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

export const eventPage = listOf(event).extend({ next: z.int().optional().describe("The `after` of the next page.") });
