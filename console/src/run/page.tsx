import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import type { Run } from "../../../src/core/journal/view.ts";
import { escapeLine } from "../../../src/display/escape.ts";
import { api } from "../api/client.ts";
import { Plans } from "../plan/plans.tsx";
import { useParam } from "../route.ts";
import { Segments } from "../ui/controls.tsx";
import { Status } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { isWide } from "../ui/width.ts";
import { Actions } from "./actions.tsx";
import { Attention } from "./attention.tsx";
import { Composer } from "./composer.tsx";
import { Details } from "./details.tsx";
import { Files } from "./files.tsx";
import { useTimeline } from "./follow.ts";
import { Story } from "./story.tsx";
import { Waterfall } from "./waterfall.tsx";

export function RunPage({ id }: { id: string }) {
  const query = useQuery({ queryKey: ["run", id], queryFn: () => api.get(id) });
  return <Loaded query={query}>{(run) => <Tabs run={run} />}</Loaded>;
}

function Tabs({ run }: { run: Run }) {
  const { timeline, version } = useTimeline(run.id);
  const hasRoom = isWide.use();
  const [wanted, setTab] = useParam("tab");
  const tabs = {
    "": "Timeline",
    ...(timeline.plans.length > 0 && { plan: "Plan" }),
    waterfall: "Waterfall",
    files: "Files",
    ...(!hasRoom && { details: "Details" }),
  };
  const tab = Object.hasOwn(tabs, wanted) ? wanted : "";
  const view = { timeline, version, isLive: run.status === "running" };
  return (
    <div className="page">
      <header className="bar run-bar">
        <a className="button quiet icon" href="#/runs" aria-label="Back to the runs">
          <ArrowLeft aria-hidden />
        </a>
        <h1 className="clip">{escapeLine(run.title || run.id)}</h1>
        <Status run={run} />
        <Actions run={run} />
      </header>
      <div className="run">
        <div className="page">
          <Segments className="tabs" label="View" value={tab} onChange={setTab} options={tabs} />
          {tab === "" && <Story {...view} />}
          {tab === "plan" && <Plans {...view} />}
          {tab === "waterfall" && <Waterfall {...view} />}
          {tab === "files" && <Files run={run} />}
          {tab === "details" && <Details run={run} />}
          <div className="dock">
            <Attention run={run} />
            <div hidden={tab !== ""}>
              <Composer run={run} />
            </div>
          </div>
        </div>
        {hasRoom && <Details run={run} />}
      </div>
    </div>
  );
}
