import { escapeLine } from "../../display/escape.ts";
import type { Approval, Proposal } from "../../runtime/policy/approvals.ts";
import { formatTime, joinFacts } from "./format.ts";
import { commandLine, paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { bold, dim, MARKS } from "./style.ts";

function holder({ agent, principal }: Approval | Proposal): string {
  return `agent ${agent}${principal === undefined ? "" : ` for ${principal}`}`;
}

function terms(approval: Approval): string {
  const { run, by, expiresAt, isEarned } = approval;
  return escapeLine(
    joinFacts(
      run === undefined ? !expiresAt && "always" : `in ${run}`,
      expiresAt && `until ${formatTime(expiresAt)}`,
      holder(approval),
      by !== undefined && `given by ${by}`,
      isEarned && "lapses at a denial or an undo",
    ),
  );
}

export function describeApproval(approval: Approval): Line[] {
  return [approval.id, paragraph(escapeLine(approval.covers), "  ", bold), paragraph(terms(approval), "  ", dim)];
}

/** For an approval that has just been given. */
export function describeGiven(approval: Approval, fairlead: string): Line[] {
  return [
    paragraph(`Standing approval: ${escapeLine(approval.covers)}`, `${MARKS.ok} `, bold),
    paragraph(terms(approval), "  ", dim),
    paragraph(
      "Deny rules still hold, and it still asks before it sends private data or repeats an unknown write. To end it:",
      "  ",
      dim,
    ),
    commandLine(`${fairlead} approvals revoke ${approval.id}`),
  ];
}

export function describeProposal(proposal: Proposal, fairlead: string): Line[] {
  const { id, covers, streak, approvers } = proposal;
  const who = approvers ? `, ${approvers.join(" or ")} can run` : "";
  const record = `Approved ${streak} times in a row (${holder(proposal)}), and each call succeeded.`;
  return [
    paragraph(`Proposed: stop asking about ${escapeLine(covers)}`, "", bold),
    paragraph(escapeLine(`${record} To allow it until a denial or an undo${who}:`), "  ", dim),
    commandLine(`${fairlead} approvals accept ${id}`),
  ];
}
