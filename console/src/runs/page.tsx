import { ListTree, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../../src/core/journal/view.ts";
import { escapeLine } from "../../../src/display/escape.ts";
import type { RunQuery } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useAgents, usePages, useRights } from "../api/queries.ts";
import { go, useParam } from "../route.ts";
import { More, SearchBox, Select } from "../ui/controls.tsx";
import { useKeys } from "../ui/keys.ts";
import { Badge, Status, STATUS_NAMES, When } from "../ui/marks.tsx";
import { costOf } from "../ui/numbers.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { NewRun } from "./new-run.tsx";

const STATUS_FILTERS = { "": "Any status", ...STATUS_NAMES, unsettled: "Unknown outcome" };

function statusFilter(status: string): RunQuery {
  if (status === "unsettled") return { hasUnsettled: true };
  return { status: (["running", "waiting", "done", "stopped", "failed"] as const).find((each) => each === status) };
}

export function RunsPage() {
  const [search, setSearch] = useParam("search");
  const [status, setStatus] = useParam("status");
  const [agent, setAgent] = useParam("agent");
  const [principal, setPrincipal] = useParam("principal");
  const [isStarting, setIsStarting] = useState(false);
  const agents = useAgents().data ?? [];
  const startable = agents.filter(({ canStart }) => canStart).map(({ name }) => name);
  const mayStart = useRights().has("run") && startable.length > 0;
  const filter = {
    search: search.trim() || undefined,
    agent: agent || undefined,
    principal: principal || undefined,
    ...statusFilter(status),
  };
  const query = usePages(["runs", filter], (before) => api.list({ ...filter, before }));
  useKeys({ n: mayStart && (() => setIsStarting(true)) });

  /** Those that are known, those on the page, and the one that is chosen. */
  const choices = (any: string, names: (string | undefined)[]): [string, string][] => [
    ["", any],
    ...[...new Set(names)].flatMap((name): [string, string][] => (name ? [[name, name]] : [])),
  ];
  const shown = query.data ?? [];
  return (
    <div className="page">
      <header className="bar">
        <h1>Runs</h1>
        {mayStart && (
          <button type="button" className="button primary" aria-keyshortcuts="n" onClick={() => setIsStarting(true)}>
            <Plus aria-hidden />
            New run
          </button>
        )}
      </header>
      <div className="filters">
        <SearchBox label="Search runs" value={search} onChange={setSearch} />
        <Select label="Status" value={status} onChange={setStatus} options={STATUS_FILTERS} />
        <Select
          label="Agent"
          value={agent}
          onChange={setAgent}
          options={choices("Any agent", [...agents.map(({ name }) => name), ...shown.map((run) => run.agent), agent])}
        />
        <Select
          label="Principal"
          value={principal}
          onChange={setPrincipal}
          options={choices("Anyone", [...shown.map((run) => run.principal?.id), principal])}
        />
      </div>
      <Loaded query={query}>
        {(runs) =>
          runs.length > 0 ? (
            <div className="scroll">
              <ul className="runs">
                {runs.map((run) => (
                  <Row key={run.id} run={run} />
                ))}
              </ul>
              <More query={query} />
            </div>
          ) : Object.values(filter).some(Boolean) ? (
            <Empty icon={SearchX} title="No run matches">
              <button type="button" className="button" onClick={() => go("/runs", { replace: true })}>
                Clear the filters
              </button>
            </Empty>
          ) : (
            <Empty icon={ListTree} title="No runs yet">
              <p>Runs appear here whether they are started on this page, by the command or through the API.</p>
            </Empty>
          )
        }
      </Loaded>
      {isStarting && <NewRun agents={startable} onClose={() => setIsStarting(false)} />}
    </div>
  );
}

function Row({ run }: { run: Run }) {
  return (
    <li>
      <a href={`#/runs/${run.id}`}>
        <Status run={run} />
        <span className="line title">
          <strong className="clip">{escapeLine(run.title || run.id)}</strong>
          {run.unsettled.length > 0 && <Badge tone="bad">Unknown outcome</Badge>}
          {run.undo && run.undo.reversed.length > 0 && (
            <Badge>{run.undo.notReversed.length > 0 ? "Partly undone" : "Undone"}</Badge>
          )}
        </span>
        <span className="muted clip who">
          {run.agent}
          {run.principal && ` for ${run.principal.id}`}
        </span>
        <span className="muted figures cost">{costOf(run.usage)}</span>
        <When time={run.createdAt} />
      </a>
    </li>
  );
}
