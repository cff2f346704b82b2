import { Ban, Check, CircleDashed, Hand, LoaderCircle, type LucideIcon, TriangleAlert, X } from "lucide-react";
import type { Outcome } from "../../../src/core/journal/events.ts";
import type { Tone } from "../ui/marks.tsx";
import type { CallEntry } from "./timeline.ts";

export type State = [icon: LucideIcon, tone: Tone, name: string];

const OUTCOMES: Record<Outcome["status"], State> = {
  ok: [Check, "good", "Succeeded"],
  error: [X, "bad", "Failed"],
  denied: [Ban, "bad", "Denied"],
  cancelled: [Ban, "plain", "Cancelled"],
  unknown: [TriangleAlert, "warn", "Unknown"],
};

export function stateOf({ outcome, happened, waits, startedFrom }: CallEntry, isLive: boolean): State {
  if (outcome?.status === "unknown" && happened !== undefined)
    return happened ? [Check, "good", "Happened"] : [X, "plain", "Did not happen"];
  if (outcome) return OUTCOMES[outcome.status];
  if (waits.some(({ isOpen }) => isOpen)) return [Hand, "warn", "Waiting"];
  return isLive && startedFrom !== undefined ? [LoaderCircle, "info", "Running"] : [CircleDashed, "plain", "Pending"];
}

export function StateIcon({ state: [Icon, tone, name], isNamed = true }: { state: State; isNamed?: boolean }) {
  return (
    <Icon
      className={Icon === LoaderCircle ? `spin ${tone}` : tone}
      aria-label={isNamed ? name : undefined}
      aria-hidden={!isNamed}
    />
  );
}
