import { createHmac } from "node:crypto";
import * as fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { readPayload } from "../../src/server/triggers/payload.ts";
import { startServer } from "../server/support.ts";
import { tempStore } from "../support/runs.ts";
import { fromGitHub, openHook, SECRET, settled } from "./support.ts";

async function serveHook(webhook, { script = () => "Done", store, ...trigger } = {}) {
  const opened = await openHook(script, { webhook: { secret: SECRET, ...webhook }, ...trigger }, { store });
  const served = await startServer({ runtime: opened.runtime, serve: { limits: { bodyBytes: 10_000 } } });
  const post = async (init, name = "hook") => {
    const response = await fetch(`${served.url}/hooks/${name}`, { method: "POST", ...(await init) });
    return { code: response.status, ...(await response.json()) };
  };
  return { ...opened, ...served, post };
}

const opened = (sender = { login: "dana", type: "User" }) => ({ action: "opened", number: 7, sender });

test("F40: an event that comes twice at once and again after a restart has one run, and so has one that comes only as a retry", async () => {
  const store = tempStore();
  const model = Promise.withResolvers();
  const before = await serveHook({ scheme: "github" }, { store, script: () => model.promise });
  const ev1 = () => fromGitHub("ev1", "issues", opened());
  const answers = await Promise.all([before.post(ev1()), before.post(ev1())]);
  expect(answers.map(({ code }) => code).toSorted()).toEqual([200, 202]);
  await before.server.close();
  model.resolve("Too late");

  const { post, triggers, runtime } = await serveHook({ scheme: "github" }, { store });
  expect(await post(ev1())).toMatchObject({ code: 200, isRepeat: true, id: answers[0].id });
  const ev2 = await fromGitHub("ev2", "issues", opened());
  expect(await post({ ...ev2, headers: { ...ev2.headers, "x-retry-num": "2" } })).toMatchObject({ code: 202 });
  expect(await settled(triggers)).toMatchObject([{ eventId: "ev1" }, { eventId: "ev2" }]);
  expect(await runtime.list()).toMatchObject([{ text: "Done" }, { text: "Done" }]);
});

describe("GitHub", () => {
  test("events are told by type and sender; pings and bots start nothing", async () => {
    const { post, triggers } = await serveHook({ scheme: "github" }, { events: ["issues.opened"], key: "number" });
    const form = await fromGitHub("1", "issues", `payload=${encodeURIComponent(JSON.stringify(opened()))}`);
    await post({ ...form, headers: { ...form.headers, "content-type": "application/x-www-form-urlencoded" } });
    expect(await post(fromGitHub("2", "ping", { zen: "…" }))).toMatchObject({
      code: 200,
      reason: "It only tests the webhook.",
    });
    await post(fromGitHub("3", "issues", opened({ login: "Copilot", type: "Bot" })));
    await post(fromGitHub("4", "issues", { ...opened(), action: "closed" }));
    expect(await settled(triggers)).toMatchObject([
      { status: "handled", type: "issues.opened", sender: "dana", key: "7" },
      { status: "ignored" },
      { status: "ignored", reason: expect.stringContaining("bot") },
      { status: "ignored", type: "issues.closed" },
    ]);
  });

  test("nothing is stored of a post that is unsigned, signed by another, changed, too large or too deep", async () => {
    const { post, triggers, logs } = await serveHook({ scheme: "github", secret: ["an-older-secret", SECRET] });
    const good = await fromGitHub("1", "issues", opened());
    const refused = [
      [401, { body: good.body }],
      [401, fromGitHub("1", "issues", opened(), "another-secret")],
      [401, { ...good, body: `${good.body} ` }],
      [413, fromGitHub("1", "issues", "x".repeat(10_001))],
      [413, fromGitHub("1", "issues", "[".repeat(100) + "]".repeat(100))],
    ];
    for (const [code, init] of refused) expect(await post(init)).toMatchObject({ code });
    expect([(await post(good, "other")).code, await triggers.deliveries()]).toEqual([404, []]);
    expect(await post(fromGitHub("1", "issues", { leak: SECRET }, "an-older-secret"))).toMatchObject({ code: 202 });
    expect(JSON.stringify([logs, await triggers.delivery("last")])).not.toContain(SECRET);
  });
});

test("Standard Webhooks: the standard's own library is understood, and its id and time are covered", async () => {
  const { post, triggers } = await serveHook({ scheme: "standard" });
  const body = JSON.stringify({ type: "invoice.paid", note: "naïve ☕" });
  const signed = (id, at = new Date()) => ({
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(at / 1000)),
    "webhook-signature": `v1,b2xk ${new Webhook(SECRET).sign(id, at, body)}`,
  });
  expect(await post({ body, headers: signed("msg_1") })).toMatchObject({ code: 202 });
  expect(await post({ body, headers: { ...signed("msg_1"), "webhook-id": "msg_2" } })).toMatchObject({ code: 401 });
  for (const ms of [-360_000, 360_000])
    expect((await post({ body, headers: signed("msg_3", new Date(Date.now() + ms)) })).error.message).toContain(
      "five minutes",
    );
  expect(await settled(triggers)).toMatchObject([{ eventId: "msg_1", type: "invoice.paid" }]);
});

describe("a plain HMAC", () => {
  const mac = (text, encoding = "hex", algorithm = "sha256") =>
    createHmac(algorithm, SECRET).update(text).digest(encoding);

  test("may be hex or base64, and the body tells a repeat", async () => {
    const { post, triggers } = await serveHook({ scheme: "hmac" });
    const codes = [];
    for (const signature of [
      mac("disk full"),
      `sha256=${mac("disk full").toUpperCase()}`,
      mac("disk full", "base64"),
      "00",
    ])
      codes.push((await post({ body: "disk full", headers: { "x-signature": signature } })).code);
    expect([codes, (await triggers.delivery("last")).payload]).toEqual([[202, 200, 200, 401], "disk full"]);
  });

  test("may cover a time, and name where the id, type and sender are", async () => {
    const places = { id: "event.id", type: { header: "X-Topic" }, sender: "by" };
    const { post, triggers } = await serveHook({
      scheme: "hmac",
      header: "X-Sig",
      algorithm: "sha512",
      timestampHeader: "X-Time",
      ...places,
    });
    const body = '{"event":{"id":12345678901234567891},"by":"pager"}';
    const at = (time, signedTime = time) => ({
      body,
      headers: { "x-time": `${time}`, "x-topic": "alert", "x-sig": mac(`${signedTime}.${body}`, "hex", "sha512") },
    });
    const now = Math.floor(Date.now() / 1000);
    expect([
      (await post(at(now - 999))).code,
      (await post(at(now, now - 999))).code,
      (await post(at(now))).code,
    ]).toEqual([401, 401, 202]);
    expect(await settled(triggers)).toMatchObject([
      { eventId: "12345678901234567891", type: "alert", sender: "pager" },
    ]);
  });
});

test("a bot in GitHub's payload is refused under a plain HMAC too", async () => {
  const { post, triggers } = await serveHook({ scheme: "hmac" });
  for (const sender of [{ login: "Copilot", type: "Bot" }, undefined]) {
    const body = JSON.stringify(opened(sender));
    await post({ body, headers: { "x-signature": createHmac("sha256", SECRET).update(body).digest("hex") } });
  }
  expect(await settled(triggers)).toMatchObject([
    { sender: "Copilot", status: "ignored" },
    { sender: "dana", status: "handled" },
  ]);
});

test.each([
  { scheme: "github" },
  { scheme: "github", secret: "" },
  { scheme: "hmac", secret: [] },
  { scheme: "hmac", secret: "short" },
])("no server starts with the webhook %j", async (webhook) => {
  const { runtime } = await openHook([], { webhook });
  await expect(startServer({ runtime })).rejects.toThrow(/trigger `hook`.*secret/s);
});

test("any JSON is read back as it was sent, and any other bytes as text", async () => {
  const isExact = (value) => !/\d{16}|e\+/.test(JSON.stringify(value));
  await fc.assert(
    fc.property(fc.jsonValue().filter(isExact), fc.uint8Array(), (value, bytes) => {
      const text = JSON.stringify(value);
      expect(readPayload(Buffer.from(`\ufeff${text}`), null)).toEqual(JSON.parse(text));
      expect(readPayload(Buffer.from([35, ...bytes]), "text/plain")).toBeTypeOf("string");
    }),
    { seed: 12 },
  );
});
