import { useQuery } from "@tanstack/react-query";
import { ChevronRight, RotateCw } from "lucide-react";
import { useState } from "react";
import { plural } from "../../../src/core/text.ts";
import { escapeLine, showJson } from "../../../src/display/escape.ts";
import type { Delivery } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useRights } from "../api/queries.ts";
import { When } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { Output, Sentence } from "../ui/text.tsx";
import { canReplay, ReplayDialog } from "./replay.tsx";
import { DeliveryStatus } from "./status.tsx";

/** `isServed` is false once its trigger has left the config, when nothing would work on a replay. */
export function DeliveryRow({ delivery, isServed }: { delivery: Delivery; isServed: boolean }) {
  const { trigger, eventId, type, sender, key, status, reason, run, failures, receivedAt, retryAt } = delivery;
  const [isOpen, setIsOpen] = useState(false);
  const [isReplaying, setIsReplaying] = useState(false);
  const mayReplay = useRights().has("admin") && isServed && canReplay(delivery);
  const title = escapeLine(type ?? eventId);
  const about = [trigger, sender && `from ${sender}`, key && `key ${key}`].filter(Boolean).join(" · ");
  return (
    <li>
      <DeliveryStatus delivery={delivery} />
      <div className="what">
        <strong className="clip">{title}</strong>
        <span className="muted clip">{escapeLine(about)}</span>
      </div>
      <When time={receivedAt} />
      {reason && (
        <p className="why small">
          <Sentence text={reason} />{" "}
          {failures > 0 && (
            <span className="muted">
              {plural(failures, "attempt")} failed.
              {retryAt && (
                <>
                  {" "}
                  Next attempt <When time={retryAt} isAhead />.
                </>
              )}
            </span>
          )}
        </p>
      )}
      <div className="acts">
        <button type="button" className="disclose" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <ChevronRight aria-hidden />
          Payload
        </button>
        {run && <a href={`#/runs/${run}`}>Open the run</a>}
        {mayReplay && (
          <button type="button" className="button" aria-label={`Replay ${title}`} onClick={() => setIsReplaying(true)}>
            <RotateCw aria-hidden />
            Replay
          </button>
        )}
      </div>
      {isOpen && (
        <div className="content">
          <p className="muted small">
            Event <span className="mono">{escapeLine(eventId)}</span>, stored as{" "}
            <span className="mono">{delivery.id}</span>
          </p>
          {status === "ignored" ? <p>The payload of an ignored event is not kept.</p> : <Content id={delivery.id} />}
        </div>
      )}
      {isReplaying && <ReplayDialog delivery={delivery} onClose={() => setIsReplaying(false)} />}
    </li>
  );
}

function Content({ id }: { id: string }) {
  const query = useQuery({ queryKey: ["delivery", id], queryFn: () => api.delivery(id) });
  return (
    <Loaded query={query}>
      {({ text, payload }) => (
        <>
          {text !== undefined && <Output text={text} />}
          {payload !== undefined && <Output text={showJson(payload, 2)} />}
          {text === undefined && payload === undefined && <p>It had no payload, or that has been pruned.</p>}
        </>
      )}
    </Loaded>
  );
}
