import { expect, test } from "vitest";
import { desk, refusal } from "./api-support.ts";

const TRIGGERS = {
  orders: { webhook: { scheme: "hmac", secret: "a-test-secret" }, events: ["order"], retry: { attempts: 1 } },
  yearly: { schedule: { at: "2999-01-05T09:00", timezone: "Asia/Tokyo" }, prompt: "Sum up." },
};

async function scene(options = {}) {
  const made = await desk({ runtime: { triggers: TRIGGERS }, ...options });
  const settled = ({ id }) => made.runtime.triggers.follow(id);
  return { ...made, settled, root: await made.as("root", "admin") };
}

test("an admin fires, an approver reads, and a caller who may only run gets neither", async () => {
  const { root, dana, ann, settled } = await scene();
  const event = { id: "e1", key: "7", payload: { order: 7 } };
  const fired = await root.fire("orders", event);
  expect(fired).toMatchObject({ eventId: "e1", type: "manual", sender: "root", key: "7", isRepeat: false });
  const { id, run } = await settled(fired);
  expect(await root.fire("orders", event)).toMatchObject({ id, status: "handled", isRepeat: true });

  expect(await dana.delivery(id)).toMatchObject({ status: "handled", run, payload: { order: 7 } });
  const { items } = await dana.triggers();
  expect(items).toMatchObject([
    { name: "orders", source: "webhook", agent: "desk", principal: "trigger:orders", last: { id } },
    { name: "yearly", schedule: { timezone: "Asia/Tokyo", next: ["2999-01-05T00:00:00.000Z"] } },
  ]);
  expect(JSON.stringify(items)).not.toContain(TRIGGERS.orders.webhook.secret);

  const acts = [dana, ann].flatMap((caller) => [() => caller.fire("orders"), () => caller.replay(id)]);
  for (const ask of [...acts, ann.triggers, ann.deliveries, () => ann.delivery(id)])
    await expect(ask()).rejects.toMatchObject({ status: 403 });
  expect((await dana.deliveries()).items).toEqual([await settled(fired)]);
});

test("deliveries come in pages, newest first, by trigger and status", async () => {
  const { root, dana, runtime, settled } = await scene();
  await runtime.triggers.deliver("orders", { id: "a", type: "other" });
  await settled(await root.fire("yearly", { id: "b" }));
  await settled(await root.fire("orders", { id: "c" }));
  const eventIds = ({ items }) => items.map(({ eventId }) => eventId);

  const first = await dana.deliveries({ limit: 2 });
  const second = await dana.deliveries({ limit: 1, before: first.next });
  expect([eventIds(first), eventIds(second), second.next]).toEqual([["c", "b"], ["a"], undefined]);
  expect(eventIds(await dana.deliveries({ trigger: "orders" }))).toEqual(["c", "a"]);
  expect(eventIds(await dana.deliveries({ trigger: "orders", status: "ignored" }))).toEqual(["a"]);
});

test("a replay resumes a failed delivery's run, and gives a handled one a new run", async () => {
  let isDown = true;
  const script = () => {
    if (isDown) throw new Error("The provider is down.");
    return "Done.";
  };
  const { root, settled } = await scene({ script });
  const failed = await settled(await root.fire("orders"));
  expect(failed).toMatchObject({ status: "failed", reason: expect.stringContaining("is down") });
  isDown = false;
  expect(await settled(await root.replay(failed.id))).toMatchObject({ status: "handled", run: failed.run });
  const again = await settled(await root.replay(failed.id));
  expect((await root.list()).items.map(({ id }) => id)).toEqual([again.run, failed.run]);
});

test("only an admin is shown this machine's folders in a reason", async () => {
  const script = () => {
    throw new Error(`Cannot read ${process.cwd()}/model.bin`);
  };
  const { root, dana, settled } = await scene({ script });
  const { id } = await settled(await root.fire("orders"));
  const seenBy = async (caller) =>
    [await caller.delivery(id), (await caller.deliveries()).items[0], (await caller.triggers()).items[0].last].map(
      ({ reason }) => reason.split(" ").at(-1),
    );
  expect(await seenBy(dana)).toEqual(Array(3).fill("…/model.bin"));
  expect(await seenBy(root)).toEqual(Array(3).fill(`${process.cwd()}/model.bin`));
});

test("bad input is refused with its cause, and stores nothing", async () => {
  const { root, runtime } = await scene();
  const ignored = await runtime.triggers.deliver("orders", { id: "a", type: "other" });
  const gone = `delivery_${"0".repeat(24)}`;
  for (const [ask, wanted] of [
    [() => root.fire("order"), refusal(404, "not_found", /`orders`/)],
    [() => root.fire("orders", { type: "" }), refusal(400, "usage", /type/)],
    [() => root.fire("orders", { key: 7 }), refusal(400, "usage", /key/)],
    [() => root.fire("orders", { paylod: {} }), refusal(400, "usage", /paylod/)],
    [() => root.deliveries({ status: "lost" }), refusal(400, "usage", /status/)],
    [() => root.deliveries({ limit: 201 }), refusal(400, "usage", /limit/)],
    [() => root.deliveries({ before: "last" }), refusal(400, "usage", /id of a delivery/)],
    [() => root.delivery(gone), refusal(404, "not_found")],
    [() => root.replay(gone), refusal(404, "not_found")],
    [() => root.replay(ignored.id), refusal(409, "conflict", /was ignored/)],
  ])
    await expect(ask()).rejects.toMatchObject(wanted);
  expect((await root.deliveries()).items).toMatchObject([{ id: ignored.id, status: "ignored" }]);
});
