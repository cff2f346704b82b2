import { type ListTasksRequest, TaskState } from "@a2a-js/sdk";
import { RequestMalformedError } from "@a2a-js/sdk/errors";
import type { TaskLine } from "./conversations.ts";
import { STATES } from "./render.ts";

const PAGE = 50;
const MAX_PAGE = 100;

/** One page of the tasks that fit, latest status first. */
export function pageOf(
  lines: readonly TaskLine[],
  { status, pageSize = PAGE, pageToken, statusTimestampAfter }: ListTasksRequest,
) {
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > MAX_PAGE)
    throw new RequestMalformedError(`\`pageSize\` must be from 1 to ${MAX_PAGE}.`);
  if (status === TaskState.UNRECOGNIZED)
    throw new RequestMalformedError("`status` must be a state, such as TASK_STATE_WORKING.");
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : -Infinity;
  if (Number.isNaN(since)) throw new RequestMalformedError("`statusTimestampAfter` must be an ISO 8601 time.");
  if (pageToken !== "" && !/^\d{16}-run_[\w.]+$/.test(pageToken))
    throw new RequestMalformedError("`pageToken` must be the `nextPageToken` of an earlier page.");

  const fitting = lines
    .filter(({ state, at }) => at >= since && (status === TaskState.TASK_STATE_UNSPECIFIED || STATES[state] === status))
    .map(({ id, at }) => ({ id, place: `${String(Math.floor(at)).padStart(16, "0")}-${id}` }))
    .toSorted((a, b) => (a.place < b.place ? 1 : -1));
  const left = fitting.filter(({ place }) => pageToken === "" || place < pageToken);
  return {
    ids: left.slice(0, pageSize).map(({ id }) => id),
    nextPageToken: left.length > pageSize ? (left[pageSize - 1]?.place ?? "") : "",
    pageSize,
    totalSize: fitting.length,
  };
}
