import { useMemo } from "react";
import { totalTokens } from "../../../src/core/model.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { escapeLine } from "../../../src/display/escape.ts";
import { compact, dollars, hitRate, percent } from "../ui/numbers.ts";
import { Loading } from "../ui/states.tsx";
import { Fold, indentOf, Rows, useToggles, type ViewProps } from "./rows.tsx";
import { stateOf } from "./state.tsx";
import { stepName } from "./steps.ts";
import type { Entry } from "./timeline.ts";

const TIMED = new Set(["step", "call", "child"]);

/** Where the time and the money went. */
export function Waterfall({ timeline, version, isLive }: ViewProps) {
  const [folded, toggle] = useToggles();
  const rows = useMemo(
    () => version > 0 && timeline.rows(folded).filter(({ entry }) => TIMED.has(entry.kind)),
    [timeline, version, folded],
  );
  if (!rows) return <Loading />;
  const place = (ms: number) => `${(100 * ms) / (timeline.now || 1)}%`;
  return (
    <div className="page waterfall">
      <div className="span head muted small" aria-hidden>
        <span>Step or call</span>
        <span className="spread" title="The time that the run spent resting is left out">
          <span>0</span>
          <span>{formatDuration(timeline.now)} active</span>
        </span>
        <span>Time</span>
        <span className="extra">Tokens</span>
        <span className="extra">Cached</span>
        <span>Cost</span>
      </div>
      <Rows label="Waterfall" rows={rows} rowPx={32}>
        {(row) => {
          const { entry } = row;
          const { name: actor, tone, start, usage, cost } = spanOf(entry, isLive);
          const name = "label" in entry && entry.label ? `${escapeLine(entry.label)}: ${actor}` : actor;
          const end = entry.to ?? timeline.now;
          return (
            <div className="span">
              <span className="line" style={indentOf(row)}>
                <span className={entry.kind === "call" ? "clip mono" : "clip"} title={name}>
                  {name}
                </span>
                <Fold row={row} folded={folded} toggle={toggle} />
              </span>
              <span className="track">
                <span
                  className="held"
                  title="Not started yet"
                  style={{ left: place(entry.from), width: place((start ?? end) - entry.from) }}
                />
                {start !== undefined && (
                  <span className={`bar-of ${tone}`} style={{ left: place(start), width: place(end - start) }} />
                )}
              </span>
              <span>{start !== undefined && entry.to !== undefined ? formatDuration(end - start) : "–"}</span>
              <span className="extra">{usage && compact(totalTokens(usage))}</span>
              <span className="extra">{usage && percent(hitRate(usage))}</span>
              <span>{cost}</span>
            </div>
          );
        }}
      </Rows>
    </div>
  );
}

function spanOf(entry: Entry, isLive: boolean) {
  const priced = "usd" in entry && entry.usd !== undefined ? dollars(entry.usd) : undefined;
  if (entry.kind === "call")
    return { name: escapeLine(entry.tool), tone: stateOf(entry, isLive)[1], start: entry.startedFrom, cost: priced };
  if (entry.kind !== "step") return { name: "agent" in entry ? entry.agent : "", tone: "plain", start: entry.from };
  const { usage, hasFailed, from } = entry;
  return {
    name: stepName(entry),
    tone: hasFailed ? "bad" : "info",
    start: from,
    usage,
    cost: priced ?? (usage && "no price"),
  };
}
