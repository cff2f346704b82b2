import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, FolderOpen } from "lucide-react";
import type { Run } from "../../../src/core/journal/view.ts";
import { plural } from "../../../src/core/text.ts";
import type { WorkspaceDiff } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { Badge } from "../ui/marks.tsx";
import { Patch } from "../ui/patch.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { Callout, Empty, Loaded, Problem } from "../ui/states.tsx";
import { Exact } from "../ui/text.tsx";

const BYTES = new Intl.NumberFormat("en-US", {
  notation: "compact",
  style: "unit",
  unit: "byte",
  unitDisplay: "narrow",
});
const CHANGE_TONES = { added: "good", modified: "info", deleted: "bad" } as const;

/** What the run did to its workspace. The diff is costly, so it is read again only when the status changes. */
export function Files({ run }: { run: Run }) {
  const query = useQuery({ queryKey: ["diff", run.id, run.status], queryFn: () => api.diff(run.id) });
  const isBare = !run.artifacts && query.data?.changes.length === 0 && query.data.evidence.length === 0;
  if (isBare)
    return (
      <Empty icon={FolderOpen} title="No files were changed">
        <p>The workspace diff, the checks on it, and the files that commands make appear here.</p>
      </Empty>
    );
  return (
    <Sheet label="Files">
      {run.artifacts && <Artifacts runId={run.id} artifacts={run.artifacts} />}
      <Loaded query={query}>{(diff) => <Diff {...diff} />}</Loaded>
    </Sheet>
  );
}

function Diff({ patch, isCut, changes, evidence }: WorkspaceDiff) {
  return (
    <>
      {evidence.length > 0 && (
        <section>
          <h2>Evidence</h2>
          <ul className="card list">
            {evidence.map(({ command, passed, stale }) => (
              <li key={command}>
                <span className="mono grow">
                  <Exact text={command} />
                </span>
                {stale && <Badge tone="warn">Files have changed since</Badge>}
                <Badge tone={!passed ? "bad" : stale ? "plain" : "good"}>{passed ? "Passed" : "Failed"}</Badge>
              </li>
            ))}
          </ul>
        </section>
      )}
      {changes.length > 0 && (
        <section>
          <h2>{plural(changes.length, "changed file")}</h2>
          <ul className="card list">
            {changes.map(({ path, change }) => (
              <li key={path}>
                <span className="mono grow">
                  <Exact text={path} />
                </span>
                <Badge tone={CHANGE_TONES[change]}>{change}</Badge>
              </li>
            ))}
          </ul>
          <Patch text={patch} />
          {isCut && (
            <Callout tone="warn">
              The diff is cut at 1 MB. <code>fairlead diff</code> gives all of it.
            </Callout>
          )}
        </section>
      )}
    </>
  );
}

/** A file is only ever saved. Shown here, what a model wrote would run as this page. */
async function save(runId: string, path: string): Promise<void> {
  const href = URL.createObjectURL(await (await api.artifact(runId, path)).blob());
  Object.assign(document.createElement("a"), { href, download: path.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Artifacts({ runId, artifacts }: { runId: string; artifacts: NonNullable<Run["artifacts"]> }) {
  const download = useMutation({ mutationFn: (path: string) => save(runId, path) });
  return (
    <section>
      <h2>Artifacts</h2>
      <ul className="card list">
        {artifacts.map(({ path, bytes }) => (
          <li key={path}>
            <span className="mono grow">
              <Exact text={path} />
            </span>
            <span className="muted figures">{BYTES.format(bytes)}</span>
            <button
              type="button"
              className="button quiet icon"
              aria-label={`Download ${path}`}
              onClick={() => download.mutate(path)}
            >
              <Download aria-hidden />
            </button>
          </li>
        ))}
      </ul>
      <Problem error={download.error} />
    </section>
  );
}
