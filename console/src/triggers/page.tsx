import { useQuery } from "@tanstack/react-query";
import { Zap } from "lucide-react";
import { api } from "../api/client.ts";
import { POLL_MS } from "../api/queries.ts";
import { useParam } from "../route.ts";
import { Segments } from "../ui/controls.tsx";
import { Sheet } from "../ui/sheet.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Deliveries } from "./deliveries.tsx";
import { TriggerCard } from "./trigger-card.tsx";

const EXAMPLE = `"triggers": {
  "morning": {
    "schedule": { "cron": "0 9 * * *" },
    "prompt": "Sum up the alerts."
  }
}`;

export function TriggersPage() {
  const [tab, setTab] = useParam("tab");
  const query = useQuery({
    queryKey: ["triggers"],
    queryFn: async () => (await api.triggers()).items,
    refetchInterval: POLL_MS,
  });
  return (
    <div className="page">
      <header className="bar">
        <h1>Triggers</h1>
      </header>
      <Segments
        className="tabs"
        label="View"
        value={tab}
        onChange={setTab}
        options={{ "": "Overview", deliveries: "Deliveries" }}
      />
      <Loaded query={query}>
        {(triggers) =>
          tab === "deliveries" ? (
            <Deliveries triggers={triggers.map(({ name }) => name)} />
          ) : triggers.length > 0 ? (
            <Sheet label="Triggers">
              <ul className="triggers">
                {triggers.map((trigger) => (
                  <TriggerCard key={trigger.name} trigger={trigger} />
                ))}
              </ul>
            </Sheet>
          ) : (
            <Empty icon={Zap} title="No triggers yet">
              <p>
                A trigger starts a run on a schedule, or when an event comes. Add one to the config, and start{" "}
                <code>fairlead serve</code> again.
              </p>
              <pre className="block example">{EXAMPLE}</pre>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
