import { z } from "@hono/zod-openapi";
import type { Approval, ApprovalList } from "../types.ts";
import { describing } from "./describing.ts";
import { texts, time } from "./parts.ts";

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
