import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { escapeLine } from "../../../src/display/escape.ts";
import { ApiError, type Delivery, type Run } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { useAction } from "../api/queries.ts";
import { useIsArmed } from "../ui/arming.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, Submit } from "../ui/form.tsx";
import { Callout, Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";

export function canReplay({ status, failures }: Delivery): boolean {
  return status === "handled" || status === "failed" || (status === "pending" && failures > 0);
}

interface Outlook {
  label: string;
  tone: "warn" | "plain";
  text: string;
}

/** What the server will do, by the rules of `triggers.replay`. `run` is null if there is none. */
function outlookOf({ status, key }: Delivery, run: Run | null): Outlook {
  const where = key === undefined || !run ? "a new run" : "the run of its key again";
  const afresh = (why: string): Outlook => ({
    label: "Act afresh",
    tone: "warn",
    text: `${why}, so a replay acts afresh: the event goes to ${where}. Whatever was done about it may be done a second time.`,
  });
  if (status === "handled") return afresh("It has been handled");
  if (!run) return afresh("It has no run to resume");
  if (run.undo) return afresh("Its run was undone");
  const text =
    run.status === "done"
      ? "Its run has since finished, so a replay repeats nothing, and marks the event as handled."
      : "A replay resumes its run from where it stopped. Nothing that the run has done is repeated.";
  const unseen = key === undefined ? "" : " If the event never reached that run, it is handed over now.";
  return { label: run.status === "done" ? "Replay" : "Resume the run", tone: "plain", text: text + unseen };
}

async function runOf({ run }: Delivery): Promise<Run | null> {
  if (run === undefined) return null;
  return api
    .get(run)
    .catch((error: unknown) => (error instanceof ApiError && error.status === 404 ? null : Promise.reject(error)));
}

interface Props {
  delivery: Delivery;
  onClose: () => void;
}

export function ReplayDialog({ delivery, onClose }: Props) {
  const query = useQuery({ queryKey: ["replay", delivery], queryFn: () => runOf(delivery), gcTime: 0 });
  return (
    <Dialog title="Replay this event?" onClose={onClose}>
      <p>
        <strong>{escapeLine(delivery.type ?? delivery.eventId)}</strong>, which came to {delivery.trigger} on{" "}
        {new Date(delivery.receivedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}.
      </p>
      <Loaded query={query}>
        {(run) => <Confirmation delivery={delivery} outlook={outlookOf(delivery, run)} onClose={onClose} />}
      </Loaded>
    </Dialog>
  );
}

function Confirmation({ delivery, outlook, onClose }: Props & { outlook: Outlook }) {
  const isArmed = useIsArmed(outlook.text);
  const replay = useAction(
    () => api.replay(delivery.id),
    ({ run }) => {
      toast("Replaying the event", run);
      onClose();
    },
  );
  // A second replay would act again, and the button is disabled only at the next render.
  const isSent = useRef(false);
  function send(): void {
    if (isSent.current) return;
    isSent.current = true;
    replay.mutate(undefined, { onError: () => (isSent.current = false) });
  }
  return (
    <Form onSubmit={send}>
      <Callout tone={outlook.tone}>{outlook.text}</Callout>
      <Submit
        label={outlook.label}
        tone={outlook.tone === "warn" ? "danger" : "primary"}
        action={replay}
        onBack={onClose}
        isBlocked={!isArmed || !canReplay(delivery)}
      />
    </Form>
  );
}
