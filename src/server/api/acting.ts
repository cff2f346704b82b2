import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";

/** What every route that gives a run some input has. */
export const ACTING = { method: "post", query: requests.acting, reply: replies.run } as const;


/** How long an acting route stays with its run. */
export function following({ wait = 0 }: { wait?: number }): { waitMs: number } {
  return { waitMs: Math.round(wait * 1000) };
}
