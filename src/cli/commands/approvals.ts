import { EXIT } from "../exit-codes.ts";
import { type GlobalOptions, invocation, userName } from "../options.ts";
import { withStore } from "../store.ts";
import { describeApproval, describeGiven, describeProposal } from "../terminal/approvals.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";

export function approvals(options: GlobalOptions): Promise<number> {
  return withStore(options, async (runtime) => {
    const found = { approvals: await runtime.approvals.list(), proposals: await runtime.approvals.proposals() };
    printResult(options, found, () => [
      found.approvals.length === 0 && "There are no standing approvals.",
      ...found.approvals.flatMap(describeApproval),
      ...found.proposals.flatMap((proposal) => ["", ...describeProposal(proposal, invocation(options))]),
    ]);
    return EXIT.done;
  });
}

export function revoke(options: GlobalOptions, id: string): Promise<number> {
  return withStore(options, async (runtime) => {
    const approval = await runtime.approvals.revoke(id);
    printResult(options, approval, () => [paragraph(`Revoked ${approval.id}: ${approval.covers}`)]);
    return EXIT.done;
  });
}

export function accept(options: GlobalOptions & { expires?: number }, id: string): Promise<number> {
  return withStore(options, async (runtime) => {
    const approval = await runtime.approvals.accept(id, { by: userName(), expiresInMs: options.expires });
    printResult(options, approval, () => describeGiven(approval, invocation(options)));
    return EXIT.done;
  });
}
