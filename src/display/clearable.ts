import { UNKNOWN_DESTINATION } from "../core/gate/outward-guard.ts";
import type { Wait } from "../core/journal/view.ts";

/** The destinations that approving this wait may clear for its run. */
export function clearable(wait: Wait): string[] {
  const destinations = (wait.kind === "approval" && wait.outward?.destinations) || [];
  return destinations.filter((destination) => destination !== UNKNOWN_DESTINATION);
}
