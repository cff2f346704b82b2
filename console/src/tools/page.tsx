import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Wrench } from "lucide-react";
import { useState } from "react";
import { plural } from "../../../src/core/text.ts";
import type { ServerHealth } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useAgents, useRights } from "../api/queries.ts";
import { useParam } from "../route.ts";
import { SearchBox, Segments, Select } from "../ui/controls.tsx";
import { Badge } from "../ui/marks.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { Callout, Empty, Loaded } from "../ui/states.tsx";
import { Sentence } from "../ui/text.tsx";
import { StandingApprovals } from "./standing.tsx";
import { ToolRow } from "./tool-row.tsx";

const ROWS_AT_ONCE = 100;
const HEALTH_MS = 15_000;
const HEALTH = { up: ["good", "Up"], down: ["bad", "Down"], disabled: ["plain", "Disabled"] } as const;

export function ToolsPage() {
  const [tab, setTab] = useParam("tab");
  const agents = useAgents();
  return (
    <div className="page">
      <header className="bar">
        <h1>Tools</h1>
      </header>
      <Segments
        className="tabs"
        label="View"
        value={tab}
        onChange={setTab}
        options={{ "": "Tools and servers", standing: "Standing approvals" }}
      />
      {tab === "standing" ? (
        <StandingApprovals />
      ) : (
        <Loaded query={agents}>{(all) => <Catalog agents={all.map(({ name }) => name)} />}</Loaded>
      )}
    </div>
  );
}

function Catalog({ agents }: { agents: string[] }) {
  const [search, setSearch] = useParam("search");
  const [wanted, setAgent] = useParam("agent");
  const [count, setCount] = useState(ROWS_AT_ONCE);
  const agent = wanted || (agents[0] ?? "");
  const query = useQuery({
    queryKey: ["tools", agent, search],
    queryFn: () => api.tools(agent, { search: search.trim() || undefined }),
    placeholderData: keepPreviousData,
    refetchInterval: HEALTH_MS,
  });
  const { data: records } = useQuery({
    queryKey: ["stats"],
    queryFn: () => api.toolStats(),
    select: ({ items }) => new Map(items.map((stats) => [stats.tool, stats])),
    enabled: useRights().has("approve"),
    refetchInterval: HEALTH_MS,
  });
  return (
    <>
      <div className="filters">
        <SearchBox label="Search tools" value={search} onChange={setSearch} />
        {agents.length > 1 && (
          <Select
            label="Agent"
            value={agent}
            onChange={setAgent}
            options={agents.map((name) => [name, `Agent: ${name}`])}
          />
        )}
      </div>
      <Loaded query={query}>
        {({ items, servers, warnings }) => (
          <Sheet label="Tools and servers">
            {servers.length > 0 && !search && <Servers servers={servers} />}
            {warnings
              .filter((warning) => !servers.some(({ problem }) => problem && warning.includes(problem)))
              .map((warning) => (
                <Callout key={warning} tone="warn">
                  <Sentence text={warning} />
                </Callout>
              ))}
            {items.length === 0 ? (
              <Empty icon={Wrench} title={search ? "No tool matches" : "This agent has no tools"}>
                <p>
                  {search ? "Try other words for what it should do." : "Add MCP servers or built-ins to the config."}
                </p>
              </Empty>
            ) : (
              <section>
                <h2>{plural(items.length, "tool")}</h2>
                <div className="card tools">
                  {items.slice(0, count).map((tool) => (
                    <ToolRow
                      key={tool.name}
                      tool={tool}
                      stats={records?.get(tool.name)}
                      showsRecord={records !== undefined}
                    />
                  ))}
                </div>
                {items.length > count && (
                  <button type="button" className="button more" onClick={() => setCount(count + ROWS_AT_ONCE)}>
                    Show more
                  </button>
                )}
              </section>
            )}
          </Sheet>
        )}
      </Loaded>
    </>
  );
}

function Servers({ servers }: { servers: ServerHealth[] }) {
  return (
    <section>
      <h2>Servers</h2>
      <ul className="card list servers">
        {servers.map(({ name, status, tools, problem }) => (
          <li key={name}>
            <div className="grow">
              <strong>{name}</strong>
              <p className="muted small">{problem ? <Sentence text={problem} /> : plural(tools, "tool")}</p>
            </div>
            <Badge tone={HEALTH[status][0]} isDotted>
              {HEALTH[status][1]}
            </Badge>
          </li>
        ))}
      </ul>
    </section>
  );
}
