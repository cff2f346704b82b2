import type { Host } from "../../core/host.ts";
import { digest } from "../../core/json.ts";
import { takeIn } from "./intake.ts";
import type { Trigger } from "./options.ts";
import { lastTime, type Timetable } from "./schedule.ts";

/** A time that is noticed later than this was missed. */
const LATE_MS = 60_000;

/**
 * Turns the last of a schedule's times that has come into a delivery, and gives the next time. The delivery's id is the
 * time, so it fires once however many processes do this. The bookmark only says where to look from.
 */
export async function fireDue(host: Host, trigger: Trigger, timetable: Timetable): Promise<number | undefined> {
  const { deliveries } = host.store;
  const now = host.clock.now();
  const { cron, at, timezone, missed, overlap = "skip" } = trigger.schedule ?? {};
  const schedule = digest({ cron, at, timezone });
  const fire = (time: number, ignoredFor?: string) =>
    takeIn(host, trigger, { id: iso(time), type: "schedule" }, { ignoredFor, skipsFilters: true });
  const bookmark = await deliveries.bookmark(trigger.name);
  // A schedule that is new, or has changed, owes nothing for the past.
  const after = bookmark?.schedule === schedule && typeof bookmark.after === "number" ? bookmark.after : undefined;
  const time = after === undefined ? undefined : lastTime(timetable, after, now);

  if (after !== undefined && time !== undefined) {
    const first = timetable(after) ?? time;
    const lastMissed = missed === "skip" ? lastTime(timetable, after, now - LATE_MS - 1) : undefined;
    if (lastMissed !== undefined)
      await fire(
        lastMissed,
        lastMissed === first ? "It was missed." : `It was missed, as was every time since ${iso(first)}.`,
      );
    const overlaps = overlap === "skip" && (await isBusy(host, trigger));
    if (lastMissed !== time) await fire(time, overlaps ? "The run before it had not ended." : undefined);
  }
  if (after === undefined || time !== undefined) await deliveries.putBookmark(trigger.name, { schedule, after: now });
  return timetable(Math.max(now, after ?? now));
}

const iso = (time: number) => new Date(time).toISOString();

/** A run that waits for a person has not ended: another beside it would ask for the same again. */
async function isBusy({ store }: Host, { name, principal }: Trigger): Promise<boolean> {
  for (const status of ["pending", "working"] as const)
    if ((await store.deliveries.count(name, status)) > 0) return true;
  for (const status of ["running", "waiting"] as const)
    if ((await store.list({ principal, status, limit: 1 })).length > 0) return true;
  return false;
}
