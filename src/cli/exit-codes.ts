import type { Run } from "../core/journal/view.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, stopped: 4 } as const;

/** A run that another process is still working on has not failed or stopped, but it is not done either. */
export function exitCodeOf({ status }: Pick<Run, "status">): number {
  return EXIT[status === "running" ? "waiting" : status];
}
