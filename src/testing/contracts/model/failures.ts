import assert from "node:assert/strict";
import { failureOf, HELLO, type Requirements } from "./scene.ts";

/** In every API its first six events hold some text, and not its end. */
const LONG_REPLY = { text: "Let me see.", calls: Array.from({ length: 8 }, () => ({ tool: "look" })) };

export const FAILURES: Requirements = {
  async "makes one attempt, and says that an outage may pass and cost nothing"(scene) {
    const served = await scene.serve([{ text: "ok", faults: [{ status: 503, retryAfterSeconds: 7 }] }]);
    const { transient, unbilled, retryAfterMs } = await failureOf(served);
    assert.deepEqual({ transient, unbilled, retryAfterMs }, { transient: true, unbilled: true, retryAfterMs: 7000 });
    assert.equal(served.fake.requests.length, 1);
  },

  async "does not ask for a retry after a refused request"(scene) {
    const { transient, isOverflow, message } = await failureOf(
      await scene.serve([{ faults: [{ status: 400, message: "Unknown field." }] }]),
    );
    assert.deepEqual({ transient, isOverflow }, { transient: false, isOverflow: false });
    assert.match(message, /Unknown field/);
  },

  async "knows the provider's overflow error"(scene) {
    const served = await scene.serve(["ok"], { contextWindow: 1000 });
    const { isOverflow, transient } = await failureOf(served, {
      ...HELLO,
      messages: [{ role: "user", text: "word ".repeat(2000) }],
    });
    assert.deepEqual({ isOverflow, transient }, { isOverflow: true, transient: false });
  },

  async "knows an account that can pay for no more"(scene) {
    const { isOutOfQuota, transient } = await failureOf(await scene.serve([{ faults: [{ status: 402 }] }]));
    assert.deepEqual({ isOutOfQuota, transient }, { isOutOfQuota: true, transient: false });
  },

  async "never passes a stream that broke off for a reply"(scene) {
    for (const cut of ["reset", "end"] as const) {
      const { transient, unbilled } = await failureOf(
        await scene.serve([{ ...LONG_REPLY, faults: [{ cut, after: 6 }] }]),
      );
      assert.deepEqual({ cut, transient, unbilled }, { cut, transient: true, unbilled: false });
    }
  },

  async "stops reading when it is aborted"(scene) {
    const { load } = await scene.serve([{ ...LONG_REPLY, faults: [{ cut: "stall", after: 6 }] }]);
    const model = await load();
    const controller = new AbortController();
    await assert.rejects(async () => {
      for await (const chunk of model.stream(HELLO, controller.signal)) if (chunk.type === "text") controller.abort();
    });
    assert.ok(controller.signal.aborted);
  },
};
