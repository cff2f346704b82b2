import { CircleStop, Play, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../../src/core/journal/view.ts";
import { api } from "../api/client.ts";
import { useAction, useRights } from "../api/queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, Submit } from "../ui/form.tsx";
import { Sentence } from "../ui/text.tsx";
import { UNITS, useBudget } from "./budget.tsx";
import { UndoDialog } from "./undo.tsx";

const ACTIONS = {
  Resume: { icon: Play, dialog: ResumeDialog },
  Undo: { icon: Undo2, dialog: UndoDialog },
  Cancel: { icon: CircleStop, dialog: CancelDialog },
};

export interface ActionProps {
  run: Run;
  onClose: () => void;
}

export function Actions({ run }: { run: Run }) {
  const [chosen, setChosen] = useState<keyof typeof ACTIONS>();
  const { mayDrive, mayUndo } = useRights(run);
  const { status, cause } = run;
  const offered = [
    mayDrive && cause !== undefined && cause !== "undo" && cause !== "cancelled" && ("Resume" as const),
    mayUndo && status !== "running" && ("Undo" as const),
    mayDrive && (status === "running" || status === "waiting" || cause === "interrupted") && ("Cancel" as const),
  ].filter((name) => name !== false);
  const Chosen = chosen && ACTIONS[chosen].dialog;
  return (
    <div className="buttons">
      {offered.map((name) => {
        const Icon = ACTIONS[name].icon;
        return (
          <button key={name} type="button" className="button" onClick={() => setChosen(name)}>
            <Icon aria-hidden />
            {name}
          </button>
        );
      })}
      {Chosen && <Chosen run={run} onClose={() => setChosen(undefined)} />}
    </div>
  );
}

function CancelDialog({ run, onClose }: ActionProps) {
  const [reason, setReason] = useState("");
  const cancel = useAction(() => api.cancel(run.id, { reason: reason.trim() || undefined }), onClose);
  return (
    <Dialog title="Cancel this run?" onClose={onClose}>
      <Form onSubmit={cancel.mutate}>
        <p>Its work stops, and whatever it asks is withdrawn. What it has already done stays done until you undo it.</p>
        <label className="field">
          <span>Reason (optional)</span>
          <input value={reason} onChange={(event) => setReason(event.target.value)} />
        </label>
        <Submit label="Cancel the run" tone="danger" action={cancel} onBack={onClose} />
      </Form>
    </Dialog>
  );
}

function ResumeDialog({ run, onClose }: ActionProps) {
  const reached = useBudget(run.id).data?.find(({ scope, unit }) => scope === "run" && unit === run.cause);
  const [typed, setTyped] = useState<string>();
  const limit = typed ?? String(2 * (reached?.limit ?? 0));
  const resume = useAction(() => api.resume(run.id, { limits: reached && { [reached.unit]: Number(limit) } }), onClose);
  return (
    <Dialog title="Resume this run?" onClose={onClose}>
      <Form onSubmit={resume.mutate}>
        <p>
          <Sentence text={run.reason ?? ""} />
        </p>
        {reached && (
          <label className="field">
            <span>New limit, in {UNITS[reached.unit][0].toLowerCase()}</span>
            <input
              type="number"
              required
              min={0}
              step="any"
              value={limit}
              onChange={(event) => setTyped(event.target.value)}
            />
          </label>
        )}
        <Submit label="Resume" action={resume} onBack={onClose} />
      </Form>
    </Dialog>
  );
}
