import { useState } from "react";
import type { SpendRow } from "../../../src/server/client.ts";
import { Meter } from "../ui/marks.tsx";
import { compact, dollars } from "../ui/numbers.ts";
import { amountOf, ceiling, type Dimension, groupsOf, haveNoPrice, type Measure, sum } from "./totals.ts";

/** As many as the style sheet has colours for. */
const SERIES = 6;
const FORMATS = { usd: dollars, tokens: compact };
const DAY = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

interface Props {
  rows: SpendRow[];
  dimension: Dimension;
  measure: Measure;
}

const dayName = (day: string | undefined) => day && DAY.format(new Date(day));

/** The legend gives the figures of the day that is pointed at, and otherwise of the whole period. */
export function DayChart({ days, rows, dimension, measure }: Props & { days: string[] }) {
  const [pointed, setPointed] = useState<number>();
  const show = FORMATS[measure];
  const series = groupsOf(rows, dimension, measure, SERIES).map((group) => {
    const byDay = Map.groupBy(group.rows, ({ day }) => day);
    return { ...group, amounts: days.map((day) => sum(byDay.get(day) ?? [], (row) => amountOf(row, measure))) };
  });
  const totals = days.map((_, index) => sum(series, ({ amounts }) => amounts[index] ?? 0));
  const top = ceiling(Math.max(...totals));
  return (
    <>
      <div className="plot">
        <div className="axis muted small" aria-hidden>
          {[top, top / 2, 0].map((amount) => (
            <span key={amount}>{show(amount)}</span>
          ))}
        </div>
        <div className="columns" onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(undefined)}>
          {days.map((day, index) => (
            <div
              key={day}
              role="img"
              aria-label={`${dayName(day)}: ${show(totals[index] ?? 0)}`}
              className={index === pointed ? "pointed" : undefined}
              onPointerEnter={() => setPointed(index)}
            >
              {series.map(({ name, amounts }, rank) => (
                <span
                  key={name}
                  className={`series-${rank}`}
                  style={{ height: `${(100 * (amounts[index] ?? 0)) / top}%` }}
                />
              ))}
            </div>
          ))}
        </div>
        <div className="spread muted small" aria-hidden>
          {[days[0], days[days.length >> 1], days.at(-1)].map((day) => (
            <span key={day}>{dayName(day)}</span>
          ))}
        </div>
      </div>
      <ul className="legend small">
        <li>
          <strong>{pointed === undefined ? `${days.length} days` : dayName(days[pointed])}</strong>
        </li>
        {series.map(({ name, amount, amounts, rows: members }, rank) => (
          <li key={name}>
            <span className={`swatch series-${rank}`} />
            <span className="clip" title={name}>
              {name}
            </span>{" "}
            <span className="muted figures">
              {measure === "usd" && haveNoPrice(members)
                ? "no price"
                : show(pointed === undefined ? amount : (amounts[pointed] ?? 0))}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

export function Ranking({ rows, dimension, measure }: Props) {
  const groups = groupsOf(rows, dimension, measure, SERIES);
  const largest = Math.max(...groups.map(({ amount }) => amount)) || 1;
  return (
    <section className="card">
      <h2>By {dimension}</h2>
      {groups.map(({ name, amount, rows: members }) => (
        <div key={name} className="budget">
          <p className="spread">
            <span className="clip" title={name}>
              {name}
            </span>
            <span className="figures">
              {measure === "usd" && haveNoPrice(members) ? "no price" : FORMATS[measure](amount)}
            </span>
          </p>
          <Meter share={amount / largest} />
        </div>
      ))}
    </section>
  );
}
