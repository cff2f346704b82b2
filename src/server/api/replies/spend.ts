import { z } from "@hono/zod-openapi";
import { BUDGET_UNITS } from "../../../core/limits.ts";
import type { BudgetLine, SpendRow } from "../types.ts";
import { describing } from "./describing.ts";
import { tokens } from "./parts.ts";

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
