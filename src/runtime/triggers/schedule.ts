/* oxlint-disable typescript/no-unnecessary-type-conversion -- a caller in JavaScript may pass what is not text */
import { FairleadError, messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";

export const MISSED = ["once", "skip"] as const;
export const OVERLAP = ["skip", "queue", "allow"] as const;

export interface ScheduleOptions {
  /** Five fields, or six with seconds first, or a name such as `@daily`. */
  cron?: string;
  /** One time, in place of `cron`: `2027-01-05T09:00`, in `timezone` unless it has an offset. */
  at?: string;
  /** An IANA name. UTC by default. */
  timezone?: string;
  /** For the times that passed while nothing was serving: run `once` for them all, which is the default, or `skip` them. */
  missed?: (typeof MISSED)[number];
  /** For a time that comes before the last run has ended: `skip` it, which is the default, `queue` it, or `allow` both. */
  overlap?: (typeof OVERLAP)[number];
}

/** The first of a schedule's times after the given one, if there is any. */
export type Timetable = (after: number) => number | undefined;

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?$/;

/** Throws a usage error if the schedule is malformed. */
export async function loadTimetable(options: ScheduleOptions): Promise<Timetable> {
  rejectUnknownOptions("`schedule`", options, ["cron", "at", "timezone", "missed", "overlap"]);
  const { cron, at, timezone = "UTC", missed = "once", overlap = "skip" } = options;
  if (!MISSED.includes(missed)) throw refusal(`\`missed\` cannot be \`${missed}\`.${suggest(String(missed), MISSED)}`);
  if (!OVERLAP.includes(overlap))
    throw refusal(`\`overlap\` cannot be \`${overlap}\`.${suggest(String(overlap), OVERLAP)}`);
  checkTimezone(timezone);
  if (typeof at === "string" && cron === undefined) {
    const time = await readTime(at, timezone);
    return (after) => (time > after ? time : undefined);
  }
  if (typeof cron !== "string" || at !== undefined)
    throw refusal('A schedule needs either `cron`, as in "0 9 * * 1-5", or `at`, as in "2027-01-05T09:00".');
  if (cron.includes(":"))
    throw refusal('`cron` takes fields, as in "0 9 * * *" for 09:00. For one date and time, use `at`.');
  const timetable = await compile(cron, timezone).catch((error: unknown) => {
    throw refusal(`\`${cron}\` is not a cron expression: ${messageOf(error).replace(/^CronPattern: |\.$/g, "")}.`);
  });
  if (timetable(0) === undefined) throw refusal(`\`${cron}\` names a day that never comes.`);
  return timetable;
}

/** The last of its times in `(after, upTo]`, found by halving, since there may be millions. */
export function lastTime(timetable: Timetable, after: number, upTo: number): number | undefined {
  const firstAfter = (time: number) => timetable(time) ?? Infinity;
  let last = firstAfter(after);
  if (last > upTo) return undefined;
  for (let end = upTo; firstAfter(last) <= upTo;) {
    const middle = Math.floor((last + end) / 2);
    const found = firstAfter(middle);
    if (found <= upTo) last = found;
    else end = middle;
  }
  return last;
}

export function nextTimes(timetable: Timetable, after: number, count: number): number[] {
  const next = count > 0 ? timetable(after) : undefined;
  return next === undefined ? [] : [next, ...nextTimes(timetable, next, count - 1)];
}

async function compile(pattern: string, timezone: string): Promise<Timetable> {
  const { Cron } = await import("croner");
  const cron = new Cron(pattern, { timezone });
  return (after) => cron.nextRun(new Date(after))?.getTime();
}

async function readTime(text: string, timezone: string): Promise<number> {
  const [, day, minute, second = ":00", offset] = TIME.exec(text.trim()) ?? [];
  const local = `${day}T${minute}${second}`;
  const asUtc = Date.parse(`${local}Z`);
  const isReal = Number.isFinite(asUtc) && new Date(asUtc).toISOString().startsWith(`${day}T${minute}`);
  const time = !isReal ? NaN : offset ? Date.parse(local + offset) : (await compile(local, timezone))(0);
  if (time !== undefined && Number.isFinite(time)) return time;
  throw refusal(`\`${text}\` is not a date and time. Write it as 2027-01-05T09:00, with or without an offset.`);
}

function checkTimezone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat("en", { timeZone }).format();
  } catch {
    throw refusal(
      `There is no time zone \`${timeZone}\`.${suggest(String(timeZone), Intl.supportedValuesOf("timeZone"))}`,
    );
  }
}

const refusal = (message: string) => new FairleadError("usage", message);
