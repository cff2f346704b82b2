import { sign } from "@octokit/webhooks-methods";
import { expect, vi } from "vitest";
import { open } from "../support/runs.ts";

export const SECRET = "whsec_c2VjcmV0LWZvci10ZXN0cy0wMTIzNDU2";

/** A runtime whose agent, `desk`, has one trigger, `hook`. */
export async function openHook(script, trigger = {}, { runtime: runtimeOptions, ...options } = {}) {
  const opened = await open(script, { ...options, runtime: { triggers: { hook: trigger }, ...runtimeOptions } });
  const { triggers } = opened.runtime;
  const deliver = (id, event = {}) => triggers.deliver("hook", { id, payload: { id }, ...event });
  return { ...opened, triggers, deliver };
}

/** The deliveries, oldest first, once none is pending or working. */
export async function settled(triggers) {
  await vi.waitFor(
    async () => expect((await triggers.list()).filter((each) => each.pending + each.working > 0)).toEqual([]),
    {
      timeout: 30_000,
      interval: 10,
    },
  );
  return (await triggers.deliveries({ limit: 5000 })).toReversed();
}

/** A request as GitHub makes it, signed by GitHub's own library. */
export async function fromGitHub(id, event, payload, secret = SECRET) {
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const signature = await sign(secret, body);
  const headers = { "x-github-delivery": id, "x-github-event": event, "x-hub-signature-256": signature };
  return { method: "POST", body, headers: { "content-type": "application/json", ...headers } };
}
