import type { TriggerInfo } from "../../../src/server/client.ts";
import { When } from "../ui/marks.tsx";

/** In the viewer's zone, unless another is given. Only a time over half a year away has its year. */
function wallTime(time: string, timeZone?: string): string {
  const date = new Date(time);
  const isFar = date.getTime() - Date.now() > 180 * 86_400_000;
  return date.toLocaleString([], {
    timeZone,
    ...(isFar ? { year: "numeric" } : { weekday: "short" }),
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    ...(date.getSeconds() > 0 && { second: "2-digit" }),
  });
}

/** Terms of a `dl`: the schedule, and its next times in its own zone and, where they differ, the viewer's. */
export function Schedule({ schedule }: { schedule: NonNullable<TriggerInfo["schedule"]> }) {
  const { cron, at, timezone, next } = schedule;
  const isElsewhere = next.some((time) => wallTime(time, timezone) !== wallTime(time));
  return (
    <>
      <dt>Schedule</dt>
      <dd>
        {cron === undefined && "Once, at "}
        <code>{cron ?? at}</code> <span className="muted">{timezone}</span>
      </dd>
      <dt>Next</dt>
      <dd>{next[0] ? <When time={next[0]} isAhead /> : <span className="muted">It has no more times</span>}</dd>
      {next.length > 0 && (
        <dd className="times">
          <table aria-label="Next times">
            <thead>
              <tr>
                <th>{timezone}</th>
                {isElsewhere && <th>Your time</th>}
              </tr>
            </thead>
            <tbody>
              {next.map((time) => (
                <tr key={time}>
                  <td>{wallTime(time, timezone)}</td>
                  {isElsewhere && <td>{wallTime(time)}</td>}
                </tr>
              ))}
            </tbody>
          </table>
        </dd>
      )}
    </>
  );
}
