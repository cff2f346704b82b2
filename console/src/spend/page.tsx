import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { NO_TOKENS, totalTokens } from "../../../src/core/model.ts";
import { plural } from "../../../src/core/text.ts";
import type { SpendRow } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useParam } from "../route.ts";
import { Segments } from "../ui/controls.tsx";
import { compact, dollars, hitRate, percent } from "../ui/numbers.ts";
import { Sheet } from "../ui/sheet.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { DayChart, Ranking } from "./charts.tsx";
import { daysUpTo, type Dimension, haveNoPrice, sum } from "./totals.ts";

const REFRESH_MS = 15_000;
const PERIODS: [string, string][] = [
  ["7", "7 days"],
  ["", "30 days"],
  ["90", "90 days"],
];
const DIMENSIONS: Dimension[] = ["agent", "model", "principal"];

export function SpendPage() {
  const [period, setPeriod] = useParam("days");
  const query = useQuery({
    queryKey: ["spend", period],
    async queryFn() {
      const days = daysUpTo(Date.now(), period === "7" || period === "90" ? Number(period) : 30);
      return { days, rows: (await api.spend({ from: days[0], to: days.at(-1) })).items };
    },
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  return (
    <div className="page">
      <header className="bar">
        <h1>Spend</h1>
        <Segments label="Period" value={period} onChange={setPeriod} options={PERIODS} />
      </header>
      <Loaded query={query}>
        {({ days, rows }) =>
          rows.length > 0 ? (
            <Report days={days} rows={rows} />
          ) : (
            <Empty icon={ChartColumn} title={`Nothing was spent in ${days.length} days`}>
              <p>What models and priced tools cost appears here, by day, agent, model and principal.</p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Report({ days, rows }: { days: string[]; rows: SpendRow[] }) {
  const [by, setBy] = useParam("by");
  const [wanted, setMeasure] = useParam("in");
  const total = (key: "usd" | "requests" | "unpriced" | keyof typeof NO_TOKENS) => sum(rows, (row) => row[key]);
  const usage = {
    ...NO_TOKENS,
    inputTokens: total("inputTokens"),
    cacheReadTokens: total("cacheReadTokens"),
    cacheWriteTokens: total("cacheWriteTokens"),
  };
  const measure = wanted === "tokens" || (wanted === "" && total("usd") === 0) ? "tokens" : "usd";
  const dimension = DIMENSIONS.find((each) => each === by) ?? "agent";
  const tiles = {
    Spent: haveNoPrice(rows) ? "No price" : dollars(total("usd")),
    Requests: total("requests").toLocaleString(),
    Tokens: compact(sum(rows, totalTokens)),
    "Cache hits": percent(hitRate(usage)),
  };
  return (
    <Sheet label="Spend">
      <dl className="tiles totals">
        {Object.entries(tiles).map(([name, figure]) => (
          <div key={name} className="card">
            <dt className="muted">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {total("unpriced") > 0 && (
        <Callout tone="warn">
          The dollars leave out {plural(total("unpriced"), "request")} with no known price. The tokens include them.
        </Callout>
      )}
      <section className="card chart">
        <div className="spread wrap">
          <h2 className="grow">By day (UTC)</h2>
          <Segments
            label="Split by"
            value={dimension}
            onChange={setBy}
            options={{ agent: "Agent", model: "Model", principal: "Principal" }}
          />
          <Segments
            label="Measure"
            value={measure}
            onChange={setMeasure}
            options={{ usd: "Dollars", tokens: "Tokens" }}
          />
        </div>
        <DayChart key={days.length} days={days} rows={rows} dimension={dimension} measure={measure} />
      </section>
      <div className="tiles rankings">
        {DIMENSIONS.map((each) => (
          <Ranking key={each} rows={rows} dimension={each} measure={measure} />
        ))}
      </div>
    </Sheet>
  );
}
