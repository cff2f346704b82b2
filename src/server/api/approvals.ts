import { ANY_ROLE, listedPrincipal, missing, requireOther } from "./access.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";

/** Standing approvals, and the proposals that a clean record earns. */
export function addApprovals(routes: Routes, { runtime }: Service): void {
  const { approvals } = runtime;
  const deciding = { method: "post", roles: ["approve"], reply: replies.approval } as const;

  routes.add(
    {
      id: "listApprovals",
      method: "get",
      path: "/v1/approvals",
      summary: "List standing approvals, oldest first, and proposals",
      roles: ANY_ROLE,
      reply: replies.approvalList,
    },
    async ({ identity }) => {
      const only = listedPrincipal(identity, undefined);
      const isShown = ({ principal }: { principal?: string }) => only === undefined || principal === only;
      return {
        items: (await approvals.list()).filter(isShown),
        proposals: (await approvals.proposals()).filter(isShown),
      };
    },
  );

  routes.add(
    {
      ...deciding,
      id: "revokeApproval",
      path: "/v1/approvals/{approval}/revoke",
      summary: "End a standing approval",
      body: requests.nothing,
    },
    async ({ params }) => {
      if (!(await approvals.list()).some(({ id }) => id === params.approval)) throw missing("approval");
      return approvals.revoke(params.approval);
    },
  );

  routes.add(
    {
      ...deciding,
      id: "acceptProposal",
      path: "/v1/proposals/{proposal}/accept",
      summary: "Turn a proposal for another principal into a standing approval",
      body: requests.accept,
    },
    async ({ identity, params, body }) => {
      const proposal = (await approvals.proposals()).find(({ id }) => id === params.proposal);
      if (!proposal) throw missing("proposal");
      const principal = proposal.principal === undefined ? undefined : { id: proposal.principal };
      requireOther(identity, { principal }, "approve", proposal.approvers);
      return approvals.accept(proposal.id, { ...body, by: identity.principal.id });
    },
  );
}
