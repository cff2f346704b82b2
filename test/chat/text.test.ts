import * as fc from "fast-check";
import { expect, test } from "vitest";
import { servedSources } from "../../src/config/schema-triggers.ts";
import { loadPeer } from "../../src/core/peer.ts";
import { approvalMessage } from "../../src/server/chat/approval.ts";
import { prose } from "../../src/server/chat/service.ts";
import * as slackEvents from "../../src/server/chat/slack/events.ts";
import * as slack from "../../src/server/chat/slack/render.ts";
import { split } from "../../src/server/chat/split.ts";
import * as telegram from "../../src/server/chat/telegram/render.ts";
import * as telegramUpdates from "../../src/server/chat/telegram/updates.ts";
import * as fakeSlack from "./fakes/slack.ts";
import * as fakeTelegram from "./fakes/telegram.ts";

const RUNS = { seed: 7, numRuns: 60 };
const BITS = [
  "@",
  "ann_lee",
  "<!channel>",
  "<@U1>",
  "/",
  "new",
  "&",
  "&gt;",
  ">",
  "```",
  " ",
  "\n",
  "\n\n",
  "😀",
  "é",
  "_",
];
const short = fc.array(fc.constantFrom(...BITS), { maxLength: 30 }).map((bits) => bits.join(""));
const text = fc.tuple(short, fc.constantFrom(1, 1, 20, 300)).map(([each, times]) => each.repeat(times));
const SERVICES = [
  ["Slack", 4000, (message) => fakeSlack.display(slack.render(message))],
  ["Telegram", 4096, (message) => fakeTelegram.display(telegram.render(message))],
];
const inked = (given) => given.replace(/\s/g, "");

test.each(SERVICES)("%s shows any text whole, within its limits, and pings nobody", async (_, maxLength, display) => {
  const property = fc.property(text, (given) => {
    const shown = split(given, maxLength).map((piece) => display({ paragraphs: [prose(piece)] }));
    expect(inked(shown.map((each) => each.text).join(""))).toBe(inked(given));
    expect(shown.filter(({ pings, isFormatted }) => pings.length > 0 || isFormatted)).toEqual([]);
  });
  await fc.assert(property, RUNS);
});

test.each(SERVICES)(
  "in %s any approval fits, and can be approved only if it is whole",
  async (_, maxLength, display) => {
    const property = fc.property(text, text, text, text, fc.boolean(), (tool, input, reason, preview, closed) => {
      const request = { kind: "approval", tool: `t${tool}`, input, reason, preview, screenshot: {} };
      const wait = {
        id: "wait_k3x9m2p7q4wz8c1d",
        closed,
        ...(closed && { answer: { decision: "denied" }, answeredBy: tool }),
      };
      const shown = display(
        approvalMessage(wait, request, { maxLength, hasApprovers: true, url: `http://a.example/${"x".repeat(200)}` }),
      );
      const isWhole = shown.text.includes(`Arguments\n${JSON.stringify(input)}\n`);
      expect([shown.pings, "approve" in shown.buttons]).toEqual([[], isWhole && !closed]);
      expect(shown.text.includes("The arguments are cut")).toBe(!isWhole);
    });
    await fc.assert(property, RUNS);
  },
);

test("a command in a model's text cannot be tapped", () => {
  expect(telegram.render({ paragraphs: [prose("Tap /new or see https://a.example/b")] }).entities).toEqual([
    { type: "code", offset: 4, length: 4 },
  ]);
});

test("no quoted line counts as its sender's words, and no other JSON as a message", async () => {
  const property = fc.property(short, fc.jsonValue(), (said, junk) => {
    const event = { type: "message", user: "U1", channel: "D1", ts: "1.2", text: `${said}\n&gt; QUOTE` };
    const entities = [{ type: "blockquote", offset: said.length, length: 5 }];
    const message = { message_id: 1, from: { id: 1, is_bot: false }, chat: { id: 1 }, text: `${said}QUOTE`, entities };
    for (const heard of [
      slackEvents.messageIn({ type: "event_callback", event }, "UBOT"),
      telegramUpdates.messageIn({ message }, "2"),
    ])
      expect([heard.text.includes("QUOTE"), heard.payload.quoted.includes("QUOTE")]).toEqual([false, true]);
    expect(slackEvents.messageIn({ type: "event_callback", event: junk }, "UBOT")).toBeUndefined();
    expect(
      telegramUpdates.messageIn({ message: junk }, "2") ?? telegramUpdates.pressIn({ callback_query: junk }),
    ).toBeUndefined();
  });
  await fc.assert(property, RUNS);
});

test("the schema takes variables that are not set", () => {
  const common = { botToken: "${A}", apiUrl: "${B}", approvers: ["${C}"] };
  const sources = {
    slack: { ...common, appToken: "${D}" },
    telegram: { ...common, webhookSecret: "${E}", webhookUrl: "${F}/x" },
  };
  expect(servedSources.parse(sources)).toEqual(sources);
});

test("a missing package is named with its install command", async () => {
  const absent = "fairlead-absent-package";
  await expect(loadPeer("grammy", () => import(absent))).rejects.toThrow("`npm install grammy`");
});
