import { describe, expect, test, vi } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { composite } from "../../src/index.ts";
import { Project } from "../cli/project.ts";
import { isFull } from "../support/mode.ts";
import { blocking, calls, eventsOf, spy, tempStore } from "../support/runs.ts";
import { echo, fakeFor, serveChat, until, WAYS } from "./support.ts";

const paying = (input) => [calls(["pay", input]), "Settled."];
const ASK = { ask: ["pay"] };
const PINGS =
  "<!channel> <!here> <!everyone> <!subteam^S1> <@UBOB> @channel @here @bob_smith *bold* <b>x</b> [a](tg://user?id=22)";

describe.each(isFull ? Object.keys(WAYS) : ["socket", "polling"])("by %s", (way) => {
  test("a thread is a run, for listed people only, and a repeated event acts once", async () => {
    const { fake, runtime, say, shown, texts, ann, eve, service } = await serveChat(way);
    await say("let me in", eve);
    await say("hello");
    await shown("0: hello");
    const again =
      service === "slack" ? fake.message(ann, "more", { thread_ts: "1700000000.000001" }) : fake.message(ann, "more");
    await fake.deliver(again);
    await fake.deliver(again);
    await say("last");
    await shown("last");
    expect(texts()).toEqual(["0: hello", "1: more", "2: last"]);
    expect(new Set(fake.shown.map(({ thread }) => thread)).size).toBe(1);
    expect(await runtime.list()).toHaveLength(1);
    expect(await runtime.triggers.deliveries({ status: "ignored" })).toMatchObject([{ sender: eve }]);
  });

  test("only an approver's press counts, once, and the message then says who decided", async () => {
    const pay = spy({ preview: () => "Pays <!here> @everyone" });
    const chat = await serveChat(way, paying({ to: "<!channel> @bob_smith" }), { tools: { pay }, policy: ASK });
    const { fake, runtime, say, shown, refused, service, ann, bob, cy } = chat;
    await say("pay");
    const card = await shown("Approval needed");
    const { buttons } = card;
    expect(card.text).toMatch(
      /pay\nArguments\n{\n {2}"to": "<!channel> @bob_smith"\n}\nReason\n.+\nPreview\nPays <!here> @everyone/,
    );
    expect(card.pings).toEqual([]);
    expect(await refused(ann, card, "approve")).toMatch("Only this chat's approvers");
    expect(await refused(ann, card, "deny")).toMatch("Only this chat's approvers");
    expect(pay.inputs).toEqual([]);

    await fake.press(bob, card, "approve", buttons.approve);
    await shown("Settled.");
    expect(card).toMatchObject({
      text: expect.stringMatching(`^This call was approved by ${service}:${bob}`),
      pings: [],
    });
    expect(card.buttons).toEqual({});
    expect(await refused(cy, card, "deny", buttons.deny)).toBe(`This was already approved by ${service}:${bob}.`);
    expect(pay.inputs).toHaveLength(1);
    expect(await eventsOf(runtime, "wait.answered")).toMatchObject([{ by: `${service}:${bob}` }]);
  });
});

describe.each(isFull ? ["events", "polling"] : ["events"])("by %s", (way) => {
  const { service, bob, cy } = WAYS[way];
  const [post, stop] = service === "slack" ? ["chat.postMessage", "stop"] : ["sendMessage", "/stop"];

  test("a model's text is split, and pings, formats and previews nothing", async () => {
    const long = `${PINGS} https://example.com/x 😀\n`.repeat(80);
    const { fake, say, shown, texts } = await serveChat(way, [`${long}END`]);
    await say("go");
    await shown("END");
    expect(texts().length).toBeGreaterThan(2);
    expect(texts().join("")).toBe(`${long}END`);
    for (const each of fake.shown)
      expect(each).toEqual({ ...each, pings: [], buttons: {}, isFormatted: false, hasPreview: false });
  });

  test("buttons work after a restart, under the rule's own approvers, and for this trigger's runs only", async () => {
    const pay = spy();
    const options = {
      tools: { pay },
      store: tempStore(),
      policy: { ask: [{ tool: "pay", approvers: [`${service}:${cy}`] }] },
    };
    const first = await serveChat(way, paying({}), options);
    await first.say("pay");
    const card = await first.shown("Approval needed");
    await until(async () => {
      const [subscription] = await first.runtime.internals.host.store.subscriptions({
        tree: (await first.runtime.get("last")).id,
      });
      return subscription.target.approvals;
    });
    await first.server.close();

    const { fake, runtime, shown, refused } = await serveChat(way, paying({}), { ...options, fake: first.fake });
    const other = await runtime.run("desk", "pay");
    for (const id of [other.waits[0].id, other.id, "last", "wait_"])
      expect(await refused(cy, card, "approve", id)).toBe("This button is for no run of this chat.");
    expect(await refused(bob, card, "approve")).toMatch(`Only ${service}:${cy} may approve`);
    expect(pay.inputs).toEqual([]);
    await fake.press(cy, card, "approve", card.buttons.approve);
    await shown("Settled.");
    expect([pay.inputs.length, fake.shown.length, card.buttons]).toEqual([1, 2, {}]);
  });

  test("arguments that are cut cannot be approved there, and a decision elsewhere shows", async () => {
    const pay = spy({ preview: () => "p".repeat(9000) });
    const { runtime, url, say, shown, refused } = await serveChat(way, paying({ note: "x".repeat(9000) }), {
      tools: { pay },
      policy: ASK,
    });
    await say("pay");
    const card = await shown("The arguments are cut");
    const [{ id }] = (await runtime.get("last")).waits;
    expect(card.text).toMatch(new RegExp(`${url}\\S+${id}$`));
    expect(Object.keys(card.buttons)).toEqual(["deny"]);
    expect(await refused(bob, card, "approve", id)).toMatch("Approve it in the console");
    await runtime.deny(id, { by: "dana" });
    await shown("This call was denied by dana");
    expect(await refused(bob, card, "deny", id)).toBe("This was already denied by dana.");
    expect(pay.inputs).toEqual([]);
  });

  test("a stop cancels the work and what is queued, and the write in flight is told as unsettled", async () => {
    const pay = blocking({ timeoutMs: 300 });
    const { runtime, model, say, shown, eve, ann } = await serveChat(way, paying({}), {
      tools: { pay },
      policy: { allow: ["pay"] },
    });
    await say("pay");
    await pay.started;
    await say("and again");
    await say(stop, eve);
    await say(stop);
    expect((await shown("^Stopped")).text).toMatch(`${service}:${ann} stopped it`);
    expect((await shown("may or may not")).text).toMatch("fairlead settle call_");
    expect(await eventsOf(runtime, "message.received")).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
  });

  test("a bad token stops the start, and is not quoted", async () => {
    const botToken = service === "slack" ? "xoxb-wrong-token" : "1:wrong-token";
    const error = await serveChat(way, echo, { source: { botToken } }).catch((thrown) => thrown);
    expect(error.message).toMatch(/`team` cannot be used\. Check its `botToken`\. .*(invalid_auth|Unauthorized)/);
    expect(error.message).not.toMatch("wrong-token");
  });

  test.each([[undefined], [["*"]], [["@ann"]]])("senders must be ids, and not %j", async (senders) => {
    const advice = "List the people who may talk to it by id";
    await expect(serveChat(way, echo, { trigger: { senders } })).rejects.toThrow(advice);
    const project = new Project();
    project.write("fairlead.json", { triggers: { team: { [service]: WAYS[way].source, senders } } });
    await expect(loadConfig({ cwd: project.dir, env: {} })).rejects.toThrow(advice);
  });

  test("a message that the service refuses holds up no other", async () => {
    const { fake, logs, say, shown, texts } = await serveChat(way);
    fake.faults[post] = [fake.refusal("not_in_channel")];
    await say("one");
    await say("two");
    await shown("two");
    expect(texts()).toEqual(["1: two"]);
    expect(logs).toContainEqual(expect.objectContaining({ message: "chat message dropped" }));
  });

  test.runIf(isFull)("a 429 is waited out, and no piece is posted twice", async () => {
    const { fake, say, shown, texts } = await serveChat(way, [`${"a".repeat(5000)}END`]);
    fake.faults[post] = [undefined, fake.rateLimit(1)];
    await say("go");
    await shown("END");
    const [, limited, retried] = fake.requests.filter(({ method }) => method === post);
    expect(retried.at - limited.at).toBeGreaterThanOrEqual(1000);
    expect(texts().join("")).toBe(`${"a".repeat(5000)}END`);
  });
});

test.runIf(isFull).each(["socket", "polling", "webhook"])(
  "by %s, an outage at the start stops nothing",
  async (way) => {
    const fake = Object.assign(await fakeFor(way), { isDown: true });
    const { request, logs, say, shown } = await serveChat(way, echo, { fake });
    expect((await request("GET /healthz")).status).toBe(200);
    await until(() => logs.some(({ message }) => message === "chat call failed"));
    fake.isDown = false;
    if (way === "webhook") await until(() => fake.webhook);
    await say("hello");
    await shown("0: hello");
    expect(JSON.stringify(logs)).not.toMatch("fake-");
  },
);

test("an answer or a /new that is cut off is neither lost nor taken twice", async () => {
  const ask = composite({
    description: "Asks twice",
    inputSchema: { type: "object" },
    execute: async (_, ctx) => [await ctx.wait({ question: "First?" }), await ctx.wait({ question: "Second?" })],
  });
  const script = ({ step, results, lastUserText }) =>
    lastUserText !== "go" ? `Fresh ${step}` : step === 0 ? calls("ask") : `Got ${results[0]}`;
  const { fake, runtime, say, shown, ann } = await serveChat("webhook", script, {
    tools: { ask },
    policy: { allow: ["ask"] },
  });
  const dieAt = (step) =>
    vi.spyOn(runtime.internals.host.store.deliveries, step).mockRejectedValueOnce(new Error("It died."));
  await say("go");
  await shown("First");
  const [one] = fake.message(ann, "one");
  dieAt("add");
  expect((await fake.post(one)).status).toBe(500);
  await shown("Second");
  await fake.deliver([one, one]);
  await say("two");
  expect((await shown("^Got")).text).toMatch(/"one",\s*"two"/);

  const [fresh] = fake.message(ann, "/new hello");
  dieAt("putBookmark");
  expect((await fake.post(fresh)).status).toBe(500);
  await fake.deliver([fresh, fresh]);
  await say("more");
  await shown("Fresh 1");
  expect(await runtime.list()).toHaveLength(2);
});

test("a question is asked in the thread, and a reply that fits answers it", async () => {
  const count = composite({
    description: "Asks for a number",
    inputSchema: { type: "object" },
    execute: (_, ctx) => ctx.wait({ question: "How many?", schema: { type: "integer" } }),
  });
  const script = ({ step, results }) => (step === 0 ? calls("count") : `Got ${results[0]}`);
  const { runtime, say, shown, eve } = await serveChat("polling", script, {
    tools: { count },
    policy: { allow: ["count"] },
  });
  await say("go");
  await shown("A question\nHow many?");
  await say("9", eve);
  await say("a few");
  await shown("That does not answer the question");
  await say("3");
  await shown("Got 3");
  expect(await eventsOf(runtime, "wait.answered")).toMatchObject([{ by: "telegram:11" }]);
});

test("a message to a run that waits is acknowledged, and a stop takes the buttons away", async () => {
  const { say, shown } = await serveChat("events", paying({}), { tools: { pay: spy() }, policy: ASK });
  await say("pay");
  const card = await shown("Approval needed");
  await say("hello?");
  await shown("Still waiting");
  await say("stop");
  await shown("^Stopped");
  expect([card.text.split("\n")[0], card.buttons]).toEqual(["This call was withdrawn", {}]);
});

test("a budget stop and a failure are told", async () => {
  const look = spy({ effect: "read" });
  const limited = await serveChat("events", () => calls("look"), {
    tools: { look },
    trigger: { limits: { steps: 1 } },
  });
  await limited.say("go");
  expect((await limited.shown("^The run stopped")).text).toMatch(/fairlead resume run_\w+ --steps N/);
  const broken = await serveChat("polling", []);
  await broken.say("go");
  expect((await broken.shown("^The run failed")).text).toMatch("The script has no reply");
});
