import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Reversal } from "../../../src/core/journal/events.ts";
import { plural } from "../../../src/core/text.ts";
import { api } from "../api/client.ts";
import { useAction } from "../api/queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, Submit } from "../ui/form.tsx";
import { glance } from "../ui/glance.ts";
import { Badge } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { Sentence } from "../ui/text.tsx";
import type { ActionProps } from "./actions.tsx";

export function UndoDialog({ run, onClose }: ActionProps) {
  const [to, setTo] = useState<string>();
  // The plan changes only when the person asks, or is told that it has: what they confirm is what they read.
  const query = useQuery({
    queryKey: ["undo", run.id, to],
    queryFn: () => api.planUndo(run.id, { to }),
    staleTime: "static",
    gcTime: 0,
  });
  const undo = useAction((digest: string) => api.undo(run.id, { to, digest }), onClose);
  return (
    <Dialog title="Undo this run?" onClose={onClose}>
      <Loaded query={query}>
        {({ reversals, digest }) => {
          const count = reversals.filter(({ by }) => by).length;
          return (
            <Form onSubmit={() => undo.mutate(digest, { onError: () => void query.refetch() })}>
              <p>
                {reversals.length === 0
                  ? "This run has no effects to undo."
                  : "These are its effects, newest first. Each is reversed in turn."}
              </p>
              {reversals.length > 0 && (
                <ol className="card list reversals">
                  {reversals.map((reversal, index) => (
                    <Step
                      key={reversal.call}
                      reversal={reversal}
                      onStop={index < reversals.length - 1 ? () => setTo(reversal.call) : undefined}
                    />
                  ))}
                </ol>
              )}
              {to !== undefined && (
                <button type="button" className="link" onClick={() => setTo(undefined)}>
                  Include the earlier effects again
                </button>
              )}
              <Submit
                label={`Undo ${plural(count, "effect")}`}
                tone="danger"
                action={undo}
                onBack={onClose}
                isBlocked={count === 0}
              />
            </Form>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function Step({ reversal, onStop }: { reversal: Reversal; onStop: (() => void) | undefined }) {
  const { tool, input, by } = reversal;
  const problem = by ? reversal.denied : reversal.obstacle;
  return (
    <li>
      <div className="spread">
        <strong className="mono">{tool}</strong>
        {problem !== undefined && <Badge tone="warn">{by ? "A rule stops the undo here" : "Cannot be undone"}</Badge>}
      </div>
      <p className="muted">{glance(input)}</p>
      {by && by.tool !== tool && (
        <p>
          Reversed by <code>{by.tool}</code> <span className="muted">{glance(by.input)}</span>
        </p>
      )}
      {problem !== undefined && (
        <p className="remark warn">
          <Sentence text={problem} />
        </p>
      )}
      {onStop && (
        <button type="button" className="link" onClick={onStop}>
          Go no further back than this
        </button>
      )}
    </li>
  );
}
