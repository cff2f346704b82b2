import { useEffect, useState } from "react";
import type { Run } from "../../../src/core/journal/view.ts";
import { plural } from "../../../src/core/text.ts";
import { PLAN_APPROVAL } from "../../../src/display/plan.ts";
import { useInbox } from "../api/queries.ts";
import { Decision } from "../inbox/decision.tsx";
import { go } from "../route.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Callout } from "../ui/states.tsx";
import { Sentence } from "../ui/text.tsx";

/** Why the run is not going on, with the way to decide it without leaving the page. */
export function Attention({ run }: { run: Run }) {
  const [openId, setOpenId] = useState<string>();
  const { data: items, refetch } = useInbox();
  const [first, ...more] = [
    ...run.waits.flatMap((wait) => {
      if (wait.kind === "question") return { id: wait.id, text: `${wait.origin.at(-1)} has a question.` };
      if (wait.kind !== "approval") return [];
      return { id: wait.id, text: `${wait.tool === PLAN_APPROVAL ? "A plan" : `\`${wait.tool}\``} needs approval.` };
    }),
    ...run.unsettled.map(({ id, tool }) => ({ id, text: `The outcome of \`${tool}\` is unknown.` })),
  ];
  const firstId = first?.id;
  useEffect(() => {
    if (firstId) void refetch();
  }, [firstId, refetch]);

  const open = items?.find(({ id }) => id === openId);
  const close = () => setOpenId(undefined);
  const review = (id: string) => (items?.some((item) => item.id === id) ? setOpenId(id) : go(`/inbox/${id}`));
  return (
    <>
      <div role="status">
        {first && (
          <Callout tone="warn">
            <div className="spread">
              <p>
                <Sentence text={first.text} /> {more.length > 0 && `${plural(more.length, "more request")} after it.`}
              </p>
              <button type="button" className="button primary" onClick={() => review(first.id)}>
                Review
              </button>
            </div>
          </Callout>
        )}
        {!first && run.cause === "interrupted" && (
          <Callout tone="warn">
            <Sentence text={run.reason} />
          </Callout>
        )}
      </div>
      {open && (
        <Dialog title="Review" isWide onClose={close}>
          <Decision key={open.id} item={open} isInDialog onDone={close} />
        </Dialog>
      )}
    </>
  );
}
