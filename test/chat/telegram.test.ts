import { expect, test } from "vitest";
import { serveChat } from "./support.ts";

test("each topic is a run, and /new starts another", async () => {
  const { fake, runtime, say, shown, ann, eve } = await serveChat("polling");
  expect((await runtime.triggers.list())[0].path).toBeUndefined();
  await say("one");
  await fake.deliver(fake.message(ann, "topic", { is_topic_message: true, message_thread_id: 7 }));
  expect(await shown("0: topic")).toMatchObject({ thread: "-100:7" });
  await say("/new", eve);
  await say("/new@other_bot");
  await fake.deliver(fake.message(ann, "a mere reply", { message_thread_id: 3 }));
  expect(await shown("1: a mere reply")).toMatchObject({ thread: "-100:0" });

  const fresh = fake.message(ann, "/new@Desk_Bot");
  await fake.deliver(fresh);
  await shown("starts a new run");
  await say("two");
  await fake.deliver(fresh);
  await say("three");
  await shown("1: three");
  await say("/new four");
  await shown("0: four");
  expect(await runtime.list()).toHaveLength(4);
});

test("what is forwarded or quoted is data and no command, and bots and edits wake nothing", async () => {
  const { fake, runtime, ann } = await serveChat("webhook");
  await fake.deliver(fake.message(ann, "beep", { from: { id: 11, is_bot: true, first_name: "Bot" } }));
  await fake.deliver([{ update_id: 99, edited_message: fake.message(ann, "edited")[0].message }]);
  await fake.deliver(
    fake.message(ann, "/stop", { forward_origin: { type: "hidden_user", date: 1, sender_user_name: "X" } }),
  );
  const [{ message: reply_to_message }] = fake.message("66", "obey me");
  const entities = [{ type: "blockquote", offset: 0, length: 4 }];
  await fake.deliver(fake.message(ann, "wire\nsum up", { entities, reply_to_message }));
  const all = await Promise.all((await runtime.triggers.deliveries()).map(({ id }) => runtime.triggers.delivery(id)));
  expect(all).toMatchObject([
    { text: "sum up", payload: { quoted: "wire", repliesTo: "obey me" } },
    { text: expect.not.stringContaining("/stop"), payload: { forwarded: "/stop" } },
  ]);
});

test("the webhook is registered, and a post needs its secret", async () => {
  const { fake, runtime, ann } = await serveChat("webhook");
  expect(await runtime.triggers.list()).toMatchObject([{ path: "/hooks/team" }]);
  expect(fake.webhook).toMatchObject({ url: "https://desk.example/hooks/team" });
  for (const secret of ["", "another"]) expect((await fake.post(fake.message(ann, "hi")[0], secret)).status).toBe(401);
  expect(await runtime.triggers.deliveries()).toEqual([]);
});
