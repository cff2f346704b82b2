import { useId } from "react";
import type { TriggerInfo } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useAction } from "../api/queries.ts";
import { go } from "../route.ts";
import { useIsArmed } from "../ui/arming.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Drafts, newKey } from "../ui/draft.ts";
import { problemInJson } from "../ui/faithful.ts";
import { Form, Submit } from "../ui/form.tsx";
import { VERBATIM } from "../ui/schema-form.tsx";
import { toast } from "../ui/toasts.tsx";
import { deliveriesRoute } from "./status.tsx";

const events = new Drafts<{ id: string; type: string; key: string; payload: string }>();

export function FireDialog({ trigger, onClose }: { trigger: TriggerInfo; onClose: () => void }) {
  const { name, agent, principal } = trigger;
  // The id stays while the event does, so a double click, or trying again after a lost reply, fires once.
  const [event, setEvent] = events.use(name, { id: newKey(), type: "", key: "", payload: "" });
  const field = (part: "type" | "key" | "payload") => ({
    ...VERBATIM,
    value: event[part],
    onChange: ({ target }: { target: { value: string } }) => setEvent({ ...event, [part]: target.value, id: newKey() }),
  });
  const hasPayload = event.payload.trim() !== "";
  const problem = hasPayload ? problemInJson(event.payload) : "";
  const id = useId();
  const isArmed = useIsArmed(name);
  const fire = useAction(
    () => {
      // Even an untouched form is kept, with its id, until it is known to have arrived.
      setEvent(event);
      return api.fire(name, {
        id: `console-${event.id}`,
        type: event.type.trim() || undefined,
        key: event.key.trim() || undefined,
        payload: hasPayload ? JSON.parse(event.payload) : undefined,
      });
    },
    () => {
      events.drop(name);
      toast(`Fired ${name}`);
      go(deliveriesRoute(name), { replace: location.hash === `#${deliveriesRoute(name)}` });
    },
  );
  return (
    <Dialog title={`Fire ${name}`} onClose={onClose}>
      <Form onSubmit={fire.mutate}>
        <p>
          This is a real event: <strong>{agent}</strong> will act on it for <strong>{principal}</strong>. The trigger's
          filters do not apply.
        </p>
        <label className="field">
          <span>Type (optional)</span>
          <input placeholder="manual" {...field("type")} />
        </label>
        <label className="field">
          <span>Key (optional)</span>
          <input {...field("key")} />
          <small>Events with one key go to one run. This replaces the key that the payload would give.</small>
        </label>
        <div className="field">
          <label htmlFor={id}>Payload, as JSON (optional)</label>
          <textarea
            id={id}
            className="mono"
            rows={6}
            aria-invalid={problem !== ""}
            aria-describedby={`${id}-problem`}
            {...field("payload")}
          />
          <small id={`${id}-problem`} className="bad">
            {problem}
          </small>
        </div>
        <Submit label="Fire" action={fire} onBack={onClose} isBlocked={problem !== "" || !isArmed} />
      </Form>
    </Dialog>
  );
}
