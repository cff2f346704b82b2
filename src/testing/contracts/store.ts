import type { Store } from "../../core/store.ts";
import type { ContractCase } from "./case.ts";
import { CREDENTIALS } from "./store/credentials.ts";
import { DELIVERIES } from "./store/deliveries.ts";
import { JOURNAL } from "./store/journal.ts";
import { LISTING } from "./store/listing.ts";
import { MARKS } from "./store/marks.ts";
import { OWNERSHIP } from "./store/ownership.ts";
import { SUBSCRIPTIONS } from "./store/subscriptions.ts";

/** Opens an empty store, and a second handle on the same data that stands for another process. */
export type OpenStores = () => Promise<[Store, Store]>;

/** What the runtime needs of a store. */
export function storeContract(open: OpenStores): ContractCase[] {
  const groups = [JOURNAL, OWNERSHIP, LISTING, MARKS, CREDENTIALS, SUBSCRIPTIONS, DELIVERIES];
  return groups
    .flatMap((group) => Object.entries(group))
    .map(([name, check]) => ({
      name,
      async run() {
        const stores = await open();
        await check(...stores).finally(() => Promise.all(stores.map((store) => store.close())));
      },
    }));
}
