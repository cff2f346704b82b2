import { CalendarClock, FileClock, Inbox, type LucideIcon, MessagesSquare, Send, Webhook, Zap } from "lucide-react";
import { useState } from "react";
import { plural } from "../../../src/core/text.ts";
import type { TriggerInfo } from "../../../src/server/client.ts";
import { useRights } from "../api/queries.ts";
import { Badge, When } from "../ui/marks.tsx";
import { FireDialog } from "./fire.tsx";
import { Schedule } from "./schedule.tsx";
import { deliveriesRoute, DeliveryStatus, STATUSES } from "./status.tsx";

const ICONS: Record<TriggerInfo["source"], LucideIcon> = {
  schedule: CalendarClock,
  webhook: Webhook,
  resource: FileClock,
  slack: MessagesSquare,
  telegram: Send,
  queue: Inbox,
};
const COUNTED = ["pending", "working", "failed"] as const;

export function TriggerCard({ trigger }: { trigger: TriggerInfo }) {
  const { name, source, agent, principal, concurrency, schedule, path, resource, last } = trigger;
  const [isFiring, setIsFiring] = useState(false);
  const mayFire = useRights().has("admin");
  const Icon = ICONS[source];
  return (
    <li className="card">
      <header className="line">
        <Icon aria-hidden className="muted" />
        <h2>{name}</h2>
        <Badge>{source}</Badge>
        {mayFire && (
          <button type="button" className="button" aria-label={`Fire ${name}`} onClick={() => setIsFiring(true)}>
            <Zap aria-hidden />
            Fire
          </button>
        )}
      </header>
      <dl className="facts">
        <dt>Agent</dt>
        <dd>
          {agent} <span className="muted">· {plural(concurrency, "event")} at a time</span>
        </dd>
        <dt>Principal</dt>
        <dd>{principal}</dd>
        {path && (
          <>
            <dt>Address</dt>
            <dd className="address">
              <span className="mono">{new URL(`..${path}`, location.href).href}</span>
            </dd>
          </>
        )}
        {resource && (
          <>
            <dt>Resource</dt>
            <dd className="address">
              <span className="mono">{resource.uri}</span> <span className="muted">· {resource.server}</span>
            </dd>
          </>
        )}
        {schedule && <Schedule schedule={schedule} />}
        <dt>Last event</dt>
        <dd className="line wrap">
          {last ? <When time={last.receivedAt} /> : <span className="muted">None yet</span>}
          {last && <DeliveryStatus delivery={last} />}
        </dd>
      </dl>
      <footer className="line wrap small">
        {COUNTED.map((status) =>
          trigger[status] > 0 ? (
            <a key={status} className={STATUSES[status][0]} href={`#${deliveriesRoute(name, status)}`}>
              {trigger[status].toLocaleString()} {status}
            </a>
          ) : (
            <span key={status} className="muted">
              0 {status}
            </span>
          ),
        )}
        <a href={`#${deliveriesRoute(name)}`} aria-label={`Deliveries to ${name}`}>
          Deliveries
        </a>
      </footer>
      {isFiring && <FireDialog trigger={trigger} onClose={() => setIsFiring(false)} />}
    </li>
  );
}
