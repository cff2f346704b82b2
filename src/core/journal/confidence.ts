import { plural } from "../text.ts";
import type { RunState, TreeState } from "./state.ts";

/** How much stands behind a run's answer. It is a rule over the record, and no model's opinion of itself. */
export interface Confidence {
  level: "high" | "medium" | "low";
  reasons: string[];
}

export function confidenceIn(state: TreeState, run: RunState, unsettled: number): Confidence {
  const { agreed = 0, asked = 0 } = run.agreement?.lowest ?? {};
  const votes = `${agreed} of ${asked} models agreed on the closest step`;
  const checks = run.duties.filter(({ duty, outcome }) => duty === "check" && outcome?.status === "ok").length;
  const failed = (run.recentTurns.at(-1) ?? []).filter(({ outcome }) => outcome?.status !== "ok").length;

  const grave = [unsettled > 0 && `${plural(unsettled, "call")} unsettled`, asked > 0 && agreed * 2 <= asked && votes];
  const doubts = [
    state.warnings.size > 0 && plural(state.warnings.size, "warning"),
    failed > 0 && `${plural(failed, "call")} of the last turn did not succeed`,
    agreed * 2 > asked && agreed < asked && votes,
  ];
  const support = [
    checks > 0 && `${plural(checks, "check")} passed`,
    asked > 0 && agreed === asked && "all models agreed",
  ];
  const any = (reasons: (string | false)[]) => reasons.some(Boolean);
  const reasons = [...grave, ...doubts, ...support, !any(support) && "nothing confirmed the answer"];
  return {
    level: any(grave) ? "low" : any(doubts) || !any(support) ? "medium" : "high",
    reasons: reasons.filter((reason) => reason !== false),
  };
}
