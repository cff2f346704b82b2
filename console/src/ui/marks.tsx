import type { ReactNode } from "react";
import type { Run } from "../../../src/core/journal/view.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { Cell } from "../cell.ts";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

const STATUSES: Record<Run["status"], [Tone, string]> = {
  running: ["info", "Running"],
  waiting: ["warn", "Waiting"],
  done: ["good", "Done"],
  stopped: ["plain", "Stopped"],
  failed: ["bad", "Failed"],
};

export const STATUS_NAMES = Object.fromEntries(Object.entries(STATUSES).map(([status, [, name]]) => [status, name]));

interface BadgeProps {
  tone?: Tone;
  /** For a status. */
  isDotted?: boolean;
  children: ReactNode;
}

export function Badge({ tone = "plain", isDotted = false, children }: BadgeProps) {
  return <span className={`badge ${isDotted ? "dotted " : ""}${tone}`}>{children}</span>;
}

export function Status({ run }: { run: Run }) {
  const [tone, name] = STATUSES[run.status];
  return (
    <Badge tone={tone} isDotted>
      {run.cause === "cancelled" ? "Cancelled" : name}
    </Badge>
  );
}

const now = new Cell(Date.now());
setInterval(() => now.set(Date.now()), 10_000);

/** As in "5m ago" or "in 2h", with the whole time on hover. */
export function When({ time, isAhead = false }: { time: string; isAhead?: boolean }) {
  const date = new Date(time);
  const ms = now.use() - date.getTime();
  const [span] = formatDuration(Math.abs(ms)).split(" ");
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {ms < -60_000 ? `in ${span}` : ms < 60_000 ? (isAhead ? "within a minute" : "just now") : `${span} ago`}
    </time>
  );
}

/** A share from 0 to 1. The figures that it stands for are always beside it in text. */
export function Meter({ share, tone = "info" }: { share: number; tone?: Tone }) {
  return (
    <span className={`meter ${tone}`} aria-hidden>
      <span style={{ width: `${100 * Math.min(1, Math.max(0, share))}%` }} />
    </span>
  );
}
