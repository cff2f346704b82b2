import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Approval, Proposal } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useAction, useRights } from "../api/queries.ts";
import { When } from "../ui/marks.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { Exact } from "../ui/text.tsx";
import { toast } from "../ui/toasts.tsx";

export function StandingApprovals() {
  const query = useQuery({ queryKey: ["approvals"], queryFn: () => api.approvals() });
  const mayDecide = useRights().has("approve");
  const revoke = useAction(
    (id: string) => api.revokeApproval(id),
    ({ covers }) => toast(`Revoked ${covers}`),
  );
  const accept = useAction(
    (id: string) => api.acceptProposal(id),
    ({ covers }) => toast(`Allowed ${covers} from now on`),
  );
  const button = (label: string, action: typeof revoke, id: string) =>
    mayDecide && (
      <button type="button" className="button" disabled={action.isPending} onClick={() => action.mutate(id)}>
        {label}
      </button>
    );
  return (
    <Loaded query={query}>
      {({ items, proposals }) =>
        items.length + proposals.length === 0 ? (
          <Empty icon={ShieldCheck} title="No standing approvals">
            <p>
              “Allow from now on” in the inbox makes one. It lets like calls run without asking, until it ends or is
              revoked.
            </p>
          </Empty>
        ) : (
          <Sheet label="Standing approvals">
            <Problem error={revoke.error ?? accept.error} />
            {items.length > 0 && (
              <section>
                <h2>These run without asking</h2>
                <ul className="card list">
                  {items.map((approval) => (
                    <Line key={approval.id} subject={approval} button={button("Revoke", revoke, approval.id)}>
                      <Terms approval={approval} />
                    </Line>
                  ))}
                </ul>
              </section>
            )}
            {proposals.length > 0 && (
              <section>
                <h2>Proposed, on a clean record</h2>
                <ul className="card list">
                  {proposals.map((proposal) => (
                    <Line key={proposal.id} subject={proposal} button={button("Allow", accept, proposal.id)}>
                      approved {proposal.streak} times in a row
                    </Line>
                  ))}
                </ul>
              </section>
            )}
          </Sheet>
        )
      }
    </Loaded>
  );
}

function Line({ subject, button, children }: { subject: Approval | Proposal; button: ReactNode; children: ReactNode }) {
  const { covers, agent, principal } = subject;
  return (
    <li>
      <div className="grow">
        <strong className="mono">
          <Exact text={covers} />
        </strong>
        <p className="muted small">
          {agent}
          {principal && ` for ${principal}`} · {children}
        </p>
      </div>
      {button}
    </li>
  );
}

function Terms({ approval: { run, by, createdAt, expiresAt } }: { approval: Approval }) {
  return (
    <>
      {run ? <a href={`#/runs/${run}`}>one run</a> : "every run"} · given {by && `by ${by} `}
      <When time={createdAt} />
      {expiresAt && (
        <>
          {" · ends "}
          <When time={expiresAt} isAhead />
        </>
      )}
    </>
  );
}
