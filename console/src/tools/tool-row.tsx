import { useState } from "react";
import { plural, shorten } from "../../../src/core/text.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { escapeLine, showJson } from "../../../src/display/escape.ts";
import type { ToolList, ToolStats } from "../../../src/server/client.ts";
import { Badge } from "../ui/marks.tsx";
import { percent } from "../ui/numbers.ts";
import { Exact, Output, Sentence } from "../ui/text.tsx";

type Tool = ToolList["items"][number];

const EFFECTS = { read: "Reads", local: "Edits its workspace", write: "Writes", none: "Calls other tools" };
const ACTIONS = { allow: ["good", "Allowed"], ask: ["warn", "Asks"], deny: ["bad", "Denied"] } as const;

export function ToolRow({
  tool,
  stats,
  showsRecord,
}: {
  tool: Tool;
  stats: ToolStats | undefined;
  showsRecord: boolean;
}) {
  const [isOpen, setIsOpen] = useState(false);
  const [tone, action] = ACTIONS[tool.action];
  const record = stats?.calls
    ? `${percent(stats.succeeded / stats.calls)} of ${plural(stats.calls, "call")} succeeded`
    : "Never called";
  return (
    <details onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        <span className="name">
          <strong className="mono clip">{tool.name}</strong>
          <span className="muted clip">{escapeLine(shorten(tool.description, 200))}</span>
        </span>
        <span className="muted small record">{showsRecord && record}</span>
        <span className="small">{EFFECTS[tool.effect]}</span>
        <Badge tone={tone}>
          {action}
          {tool.exceptions.length > 0 && " unless…"}
        </Badge>
      </summary>
      {isOpen && <About tool={tool} stats={stats} />}
    </details>
  );
}

function About({ tool, stats }: { tool: Tool; stats: ToolStats | undefined }) {
  const traits = [
    tool.untrusted && "Its results are untrusted.",
    tool.private && "Its results are private.",
    tool.outward && "It can send data outward.",
  ].filter(Boolean);
  return (
    <dl className="facts">
      <dt>Description</dt>
      <dd className="text">
        <Exact text={tool.description} />
      </dd>
      <dt>Rule</dt>
      <dd>
        <Sentence text={tool.rule} />
        {tool.exceptions.map((exception) => (
          <p key={exception}>
            Except: <Sentence text={exception} />
          </p>
        ))}
      </dd>
      {traits.length > 0 && (
        <>
          <dt>Data</dt>
          <dd>{traits.join(" ")}</dd>
        </>
      )}
      {stats && <Record stats={stats} />}
      <dt>Arguments</dt>
      <dd>
        <Output text={showJson(tool.inputSchema, 2)} />
      </dd>
    </dl>
  );
}

function counts(named: Record<string, number>): string {
  const said = Object.entries(named).flatMap(([words, count]) =>
    count > 0 ? `${count.toLocaleString()} ${words}` : [],
  );
  return said.join(", ") || "None";
}

function Record({ stats }: { stats: ToolStats }) {
  const { succeeded, errors, unknown, cancelled, undone, approved, edited, denied, blocked, granted, latency } = stats;
  const failed = Object.fromEntries(Object.entries(errors).map(([kind, count]) => [`failed (${kind})`, count]));
  return (
    <>
      <dt>Outcomes</dt>
      <dd>{counts({ succeeded, ...failed, unknown, cancelled, undone })}</dd>
      <dt>Decisions</dt>
      <dd>
        {counts({
          approved,
          "of them edited": edited,
          denied,
          "blocked by policy": blocked,
          "under a standing approval": granted,
        })}
      </dd>
      {latency && (
        <>
          <dt>Time</dt>
          <dd>
            {formatDuration(latency.p50Ms)} as a rule, and 95% within {formatDuration(latency.p95Ms)}
          </dd>
        </>
      )}
    </>
  );
}
