import type { Rest, RunEvent } from "../../core/journal/events.ts";
import { followRun } from "../api/follow.ts";
import { untilAppended } from "../appended.ts";
import type { Intake } from "./intake.ts";
import type { Turn } from "./parts.ts";
import type { Thread } from "./thread.ts";

/** A reader that falls so far behind reads on from the store. */
const MAX_BACKLOG = 1000;

/** The events of the work that a request has set going, from before its first word. */
export type Feed = AsyncIterable<RunEvent>;

/** Gives a request to its thread. There is no feed if it brought nothing new. */
export async function feedOf(thread: Thread, intake: Intake, signal: AbortSignal): Promise<Feed | undefined> {
  const backlog: RunEvent[] = [];
  let isOver = false;
  let wakeUp = () => {};
  const end = () => {
    isOver = true;
    wakeUp();
  };
  signal.addEventListener("abort", end);
  const taken = await thread.take(intake, (event) => {
    if (!isOver && backlog.push(event) >= MAX_BACKLOG) end();
    wakeUp();
  });
  taken?.rested.then(end, end);

  async function* events(): Feed {
    for (;;) {
      if (backlog.length > 0) yield* backlog.splice(0);
      else if (isOver) return;
      else await new Promise<void>((resolve) => (wakeUp = resolve));
    }
  }
  return taken && events();
}

/**
 * Brings a thread up to date, and yields after each change, until the turn is over or needs its user. It returns how the
 * turn stands then, or nothing if `signal` aborts first.
 */
export async function* followTurn(
  thread: Thread,
  turn: Turn,
  feed: Feed | undefined,
  signal: AbortSignal,
): AsyncGenerator<void, Rest | undefined> {
  const { transcript } = thread;
  const { runtime } = thread.service;
  // A client that has come only to watch stays while others decide. Any other is first handed the approval.
  const isWatching = feed === undefined;
  function ending(): Rest | undefined {
    if (transcript.isPast(turn)) return turn.rest;
    if (turn !== transcript.last) return undefined;
    if (turn.rest?.status !== "waiting") return turn.rest;
    const waits = [...transcript.waits.values()];
    const isHeld = waits.every((wait) => wait.kind === "approval" && wait.obstacle !== undefined);
    return waits.length === 0 || (isHeld && isWatching) ? undefined : turn.rest;
  }

  if (ending()) return ending();
  for await (const event of feed ?? []) {
    thread.apply(event);
    yield;
    if (ending()) return ending();
  }
  let unattendedAt: number | undefined;
  while (!signal.aborted) {
    transcript.mute();
    const batches = followRun(runtime, transcript.tree, transcript.cursor, signal);
    let next;
    while (!(next = await batches.next()).done) {
      for (const event of next.value) {
        thread.apply(event);
        yield;
      }
      if (ending()) return ending();
    }
    // Between an input and the claim that follows it, a run that another process works on has no owner either.
    const { status, cause, reason } = next.value ?? {};
    if (status === "stopped" && unattendedAt === transcript.cursor) return { status, cause, reason };
    unattendedAt = status === "stopped" ? transcript.cursor : undefined;
    await untilAppended(runtime, transcript.tree, transcript.cursor, signal);
  }
  return undefined;
}
