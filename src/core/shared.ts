export interface RateLimit {
  calls: number;
  perMs: number;
}

/** Sliding windows by key, on the database's clock. */
export interface Rates {
  /**
   * Takes one place in a window, or as many of a `block` as there are, to be used within its `withinMs`.
   * With none `taken`, there will be no room before `waitMs` have passed.
   */
  take(
    key: string,
    limit: RateLimit,
    block?: { places: number; withinMs: number },
  ): Promise<{ taken: number; waitMs: number }>;
}

/** Texts by key. `undefined` is no document, and one that has expired is none. A text must hold no NUL. */
export interface Documents {
  get(key: string): Promise<string | undefined>;
  /** What follows the prefix, in each key that starts with it. */
  names(prefix: string): Promise<string[]>;
  /** The same names, each with its text. */
  under(prefix: string): Promise<Map<string, string>>;
  /** Replaces a document if it still is `from`, and says whether it did. Once that is said, it is durable. */
  swap(key: string, from: string | undefined, to: string | undefined, expiresInMs?: number): Promise<boolean>;
}

/** What the processes of a cluster have in common outside the journals. */
export interface Shared {
  rates: Rates;
  documents: Documents;
}

/** Changes a document, whatever it is now. `change` is called again if another writer came first. */
export async function rewrite(
  documents: Pick<Documents, "get" | "swap">,
  key: string,
  change: (text: string | undefined) => string | undefined,
  expiresInMs?: number,
): Promise<void> {
  for (;;) {
    const from = await documents.get(key);
    const to = change(from);
    if (to === from || (await documents.swap(key, from, to, expiresInMs))) return;
  }
}
