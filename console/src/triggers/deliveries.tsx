import { Inbox, SearchX } from "lucide-react";
import { DELIVERY_STATUSES } from "../../../src/core/delivery.ts";
import { api } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { go, useParam } from "../route.ts";
import { More, Select } from "../ui/controls.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { DeliveryRow } from "./delivery-row.tsx";
import { STATUSES } from "./status.tsx";

const STATUS_FILTERS = {
  "": "Any status",
  ...Object.fromEntries(DELIVERY_STATUSES.map((status) => [status, STATUSES[status][1]])),
};

export function Deliveries({ triggers }: { triggers: string[] }) {
  const [trigger, setTrigger] = useParam("trigger");
  const [status, setStatus] = useParam("status");
  const filter = { trigger: trigger || undefined, status: DELIVERY_STATUSES.find((each) => each === status) };
  const query = usePages(["deliveries", filter], (before) => api.deliveries({ ...filter, before }));
  // A trigger that has left the config still has its deliveries.
  const names = new Set(["", ...triggers, ...(query.data ?? []).map((delivery) => delivery.trigger), trigger]);
  return (
    <>
      <div className="filters">
        <Select
          label="Trigger"
          value={trigger}
          onChange={setTrigger}
          options={[...names].map((name) => [name, name || "Any trigger"])}
        />
        <Select label="Status" value={status} onChange={setStatus} options={STATUS_FILTERS} />
      </div>
      <Loaded query={query}>
        {(deliveries) =>
          deliveries.length > 0 ? (
            <div className="scroll">
              <ul className="deliveries">
                {deliveries.map((delivery) => (
                  <DeliveryRow key={delivery.id} delivery={delivery} isServed={triggers.includes(delivery.trigger)} />
                ))}
              </ul>
              <More query={query} />
            </div>
          ) : filter.trigger || filter.status ? (
            <Empty icon={SearchX} title="No delivery matches">
              <button
                type="button"
                className="button"
                onClick={() => go("/triggers?tab=deliveries", { replace: true })}
              >
                Clear the filters
              </button>
            </Empty>
          ) : (
            <Empty icon={Inbox} title="No deliveries yet">
              <p>Each event that comes to a trigger appears here, those that its filters turn away included.</p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
