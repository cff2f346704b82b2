import type { InfiniteData } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { Run } from "../../../src/core/journal/view.ts";
import type { InboxItem, Page } from "../../../src/server/client.ts";
import { queryClient, useAction } from "../api/queries.ts";
import { toast } from "../ui/toasts.tsx";

/** A second tap or key press that was meant for the last request must not decide the one that took its place. */
const ARMING_MS = 700;
const NOT_CARRIED_ON = "Your answer is recorded, but this server cannot carry the run on.";

export type ItemOf<Kind> = Extract<InboxItem, { kind: Kind }>;

export interface DecisionProps<Item = InboxItem> {
  item: Item;
  onDone: () => void;
  isInDialog?: boolean;
}

/** It starts again with each `step`, since each puts other buttons under the finger. */
export function useIsArmed(step: string | boolean | undefined): boolean {
  const shown = useMemo(() => ({ step }), [step]);
  const [armed, setArmed] = useState<typeof shown>();
  useEffect(() => {
    const timer = setTimeout(() => setArmed(shown), ARMING_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return armed === shown;
}

/** Sends one decision. `said` is the confirmation, as in "Approved refund". */
export function useDecide({ item, onDone, isInDialog }: DecisionProps) {
  const action = useAction(
    ({ send }: { said: string; send: () => Promise<Run> }) => send(),
    (run, { said }) => {
      queryClient.setQueryData<InfiniteData<Page<InboxItem>>>(
        ["inbox"],
        (data) =>
          data && {
            ...data,
            pages: data.pages.map((page) => ({ ...page, items: page.items.filter(({ id }) => id !== item.id) })),
          },
      );
      const caveat = run.cause === "unavailable" ? `${NOT_CARRIED_ON} ${run.reason}` : undefined;
      toast(said, isInDialog ? undefined : item.run.id, caveat);
      // The person may have gone elsewhere while the server answered.
      if (isInDialog || location.hash.includes(item.id)) onDone();
    },
  );
  return { action, decide: (said: string, send: () => Promise<Run>) => action.mutate({ said, send }) };
}

export type Decider = ReturnType<typeof useDecide>;
