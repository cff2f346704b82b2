import assert from "node:assert/strict";
import type { ApiKey, Session } from "../../../core/records.ts";
import { ids, type Requirements } from "./parts.ts";

function session(createdAt: number, expiresAt: number): Session {
  return { kind: "browser", principal: "ann", roles: ["approve"], key: "key_a", createdAt, expiresAt };
}

/** API keys, and the console's sessions. */
export const CREDENTIALS: Requirements = {
  async "finds a key by its hash, and replaces it by its id"(store, other) {
    const key = (id: string): ApiKey => ({ id, principal: "ann", roles: ["run"], createdAt: 1 });
    await store.putKey(key("key_b"), "one");
    await store.putKey(key("key_a"), "two");
    await store.putKey({ ...key("key_b"), revokedAt: 2 });
    assert.deepEqual(ids(await other.keys()), ["key_b", "key_a"]);
    assert.deepEqual(await other.keys("one"), [{ ...key("key_b"), revokedAt: 2 }]);
    assert.deepEqual(await other.keys("three"), []);
  },

  async "keeps sessions, oldest first, until one is added after they expire"(store, other) {
    await store.putSession("c", session(1, 5));
    await store.putSession("b", session(2, 20));
    assert.deepEqual([await other.session("c"), await other.session("none")], [session(1, 5), undefined]);
    await store.putSession("a", session(6, 10));
    await store.putSession("b", session(2, 30));
    assert.deepEqual(await other.sessions(), [
      { ...session(2, 30), hash: "b" },
      { ...session(6, 10), hash: "a" },
    ]);
  },

  async "gives a session to one of those who take it"(store, other) {
    await store.putSession("a", session(1, 5));
    const taken = await Promise.all([store, other, store].map((each) => each.takeSession("a")));
    assert.deepEqual([taken.filter(Boolean), await other.session("a")], [[session(1, 5)], undefined]);
  },
};
