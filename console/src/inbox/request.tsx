import { Globe, Lock } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { Json, JsonObject } from "../../../src/core/json.ts";
import { shorten } from "../../../src/core/text.ts";
import type { InboxItem } from "../../../src/server/client.ts";
import { Segments } from "../ui/controls.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Badge, When } from "../ui/marks.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { Exact } from "../ui/text.tsx";
import { JsonBlock, Value } from "../ui/value.tsx";
import { MoreBelow } from "./more-below.tsx";
import { summaryOf } from "./summary.ts";

/** What every kind of request shows: what it is, then `children`, then where it came from. `footer` stays in view. */
export function Request({ item, footer, children }: { item: InboxItem; footer: ReactNode; children: ReactNode }) {
  const { tone, name, title } = summaryOf(item);
  const end = useRef<HTMLDivElement>(null);
  return (
    <article className="request">
      <Sheet label="Details" isBroad={false}>
        <header>
          <p className="muted">
            <Badge tone={tone}>{name}</Badge> <When time={item.since} />
          </p>
          <h2>{title}</h2>
          {item.tool && item.kind !== "question" && <p className="muted">{shorten(item.tool.description, 300)}</p>}
        </header>
        {children}
        <div ref={end} className="end" />
        <Origin item={item} />
      </Sheet>
      <MoreBelow end={end} />
      <footer>
        <div className="sheet">{footer}</div>
      </footer>
    </article>
  );
}

export function Arguments({ input, schema }: { input: Json; schema: JsonObject | undefined }) {
  const [view, setView] = useState("form");
  return (
    <section>
      <div className="spread">
        <h3>Arguments</h3>
        <Segments
          label="Show the arguments as"
          value={view}
          onChange={setView}
          options={{ form: "Form", json: "JSON" }}
        />
      </div>
      {view === "json" ? (
        <JsonBlock value={input} />
      ) : (
        <div className="card arguments">
          <Value value={input} schema={schema} />
        </div>
      )}
    </section>
  );
}

function Origin({ item: { run, origin, parents, labels, said } }: { item: InboxItem }) {
  const sources = (kind: string, Icon: typeof Globe) =>
    labels
      .filter((label) => label.kind === kind)
      .map(({ source }) => (
        <span key={source} className="chip">
          <Icon aria-hidden />
          <span>
            <Exact text={source} />
          </span>
        </span>
      ));
  const [untrusted, secret] = [sources("untrusted", Globe), sources("private", Lock)];
  return (
    <section>
      <h3>Where it comes from</h3>
      <dl className="facts">
        <dt>Task</dt>
        <dd>
          <a href={`#/runs/${run.id}`}>
            <Exact text={run.title || run.id} />
          </a>
        </dd>
        <dt>Asked by</dt>
        <dd>
          {origin.join(" › ")}
          {run.principal && (
            <>
              <span className="muted"> for </span>
              {run.principal.id}
            </>
          )}
        </dd>
        {parents.length > 0 && (
          <>
            <dt>Inside</dt>
            <dd className="mono">{parents.map(({ tool }) => tool).join(" › ")}</dd>
          </>
        )}
        <dt>Untrusted sources</dt>
        <dd className="chips">{untrusted.length > 0 ? untrusted : <span className="muted">None were read</span>}</dd>
        {secret.length > 0 && (
          <>
            <dt>Private data</dt>
            <dd className="chips">{secret}</dd>
          </>
        )}
        {said && (
          <>
            <dt>The model said</dt>
            <dd>
              <Markdown text={said} />
            </dd>
          </>
        )}
      </dl>
    </section>
  );
}
