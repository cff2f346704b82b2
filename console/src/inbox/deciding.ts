import type { InfiniteData } from "@tanstack/react-query";
import type { Run } from "../../../src/core/journal/view.ts";
import type { InboxItem, Page } from "../../../src/server/client.ts";
import { queryClient, useAction } from "../api/queries.ts";
import { toast } from "../ui/toasts.tsx";

const NOT_CARRIED_ON = "Your answer is recorded, but this server cannot carry the run on.";

export type ItemOf<Kind> = Extract<InboxItem, { kind: Kind }>;

export interface DecisionProps<Item = InboxItem> {
  item: Item;
  onDone: () => void;
  isInDialog?: boolean;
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
