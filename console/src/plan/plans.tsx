import { Ban, Check, CircleDashed, Hand, LoaderCircle, Undo2, X } from "lucide-react";
import { headlineOf, rowsOf } from "../../../src/display/plan.ts";
import type { ViewProps } from "../run/rows.tsx";
import { type State, stateOf } from "../run/state.tsx";
import type { Entry, PlanRecord } from "../run/timeline.ts";
import { Badge } from "../ui/marks.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { PlanSheetView } from "./sheet.tsx";

/** A run's plans, newest first, with each step as it stands. */
export function Plans({ timeline: { plans }, isLive }: ViewProps) {
  return (
    <Sheet label="Plans" isBroad={false}>
      {plans
        .map((plan, index) => {
          const approval = plan.approval && stateOf(plan.approval, isLive);
          return (
            <section key={index}>
              <div>
                <div className="line">
                  <h2>{plans.length > 1 ? `Plan ${index + 1}` : "Plan"}</h2>
                  {approval && <Badge tone={approval[1]}>{APPROVALS[approval[2]] ?? "Not approved"}</Badge>}
                  {plan.owner.plan !== plan && <Badge>Replaced</Badge>}
                  {plan.owner.plan === plan && plan.owner.outcome?.status === "error" && (
                    <Badge tone="bad">Failed</Badge>
                  )}
                </div>
                <p className="muted">{headlineOf(rowsOf(plan.sheet))}</p>
              </div>
              <PlanSheetView
                sheet={plan.sheet}
                isWhole={approval !== undefined}
                stateOf={({ id }) => stepState(plan, id, isLive)}
              />
            </section>
          );
        })
        .toReversed()}
    </Sheet>
  );
}

const APPROVALS: Record<string, string> = { Succeeded: "Approved", Waiting: "Needs approval", Denied: "Denied" };

function stepState(plan: PlanRecord, id: string, isLive: boolean): State {
  const entry = plan.steps.get(id);
  const isOver = plan.owner.plan !== plan || plan.owner.outcome !== undefined;
  if (!entry) return isOver ? [Ban, "plain", "Not started"] : [CircleDashed, "plain", "Pending"];
  if (entry.kind === "call" && entry.reversal?.outcome?.status === "ok") return [Undo2, "plain", "Undone"];
  if (isWaiting(entry)) return [Hand, "warn", "Waiting"];
  if (entry.kind === "call") return stateOf(entry, isLive);
  if (entry.status) return entry.status === "done" ? [Check, "good", "Succeeded"] : [X, "bad", "Failed"];
  return isLive ? [LoaderCircle, "info", "Running"] : [CircleDashed, "plain", "Pending"];
}

function isWaiting(entry: Entry): boolean {
  if (!("children" in entry) || entry.to !== undefined) return false;
  return (entry.kind === "call" && entry.waits.some(({ isOpen }) => isOpen)) || entry.children.some(isWaiting);
}
