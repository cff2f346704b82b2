import { expect, onTestFinished, vi } from "vitest";
import { startServer } from "../server/support.ts";
import { open } from "../support/runs.ts";
import { FakeSlack, SLACK } from "./fakes/slack.ts";
import { FakeTelegram, TELEGRAM } from "./fakes/telegram.ts";

const SLACK_PEOPLE = { service: "slack", ann: "UANN", bob: "UBOB", cy: "UCY", eve: "UEVE", Fake: FakeSlack };
const TELEGRAM_PEOPLE = { service: "telegram", ann: "11", bob: "22", cy: "33", eve: "66", Fake: FakeTelegram };

/** Ann may talk, Bob and Cy may approve, and Eve may do neither. */
export const WAYS = {
  socket: { ...SLACK_PEOPLE, source: { botToken: SLACK.botToken, appToken: SLACK.appToken } },
  events: { ...SLACK_PEOPLE, isPosted: true, source: { botToken: SLACK.botToken, signingSecret: SLACK.signingSecret } },
  polling: { ...TELEGRAM_PEOPLE, source: { botToken: TELEGRAM.botToken } },
  webhook: {
    ...TELEGRAM_PEOPLE,
    isPosted: true,
    source: { ...TELEGRAM, webhookUrl: "https://desk.example/hooks/team" },
  },
};

export const until = (look) => vi.waitUntil(look, { timeout: 20_000, interval: 5 });
export const echo = ({ step, lastUserText }) => `${step}: ${lastUserText}`;

export async function fakeFor(way) {
  const fake = await new WAYS[way].Fake().start();
  onTestFinished(() => {
    fake.stop();
    expect(fake.violations).toEqual([]);
  });
  return fake;
}

/** A server whose trigger `team` is a chat on a fake service. The other options are those of `open`. */
export async function serveChat(way, script = echo, { fake: given, source, trigger, ...options } = {}) {
  const { service, isPosted, ann, bob, cy } = WAYS[way];
  const fake = given ?? (await fakeFor(way));
  const settings = { ...WAYS[way].source, approvers: [bob, cy], apiUrl: fake.url, ...source };
  const triggers = { team: { [service]: settings, senders: [ann], ...trigger } };
  const { runtime, model } = await open(script, { ...options, runtime: { triggers } });
  const served = await startServer({ runtime });
  if (isPosted) fake.hook = `${served.url}/hooks/team`;

  /** Says something to the bot, always in one thread. */
  function say(text, user = ann) {
    if (service === "telegram") return fake.deliver(fake.message(user, text));
    return fake.deliver(fake.message(user, `<@UBOT> ${text}`, { thread_ts: "1700000000.000001" }));
  }
  const shown = (pattern) => until(() => fake.shown.find(({ text }) => text.match(pattern)));
  const texts = () => fake.shown.map(({ text }) => text);
  /** Presses a button, and gives what the one who pressed it is told. */
  async function refused(user, message, decision, value = message.buttons[decision]) {
    await fake.press(user, message, decision, value);
    return until(() => fake.whispers.pop());
  }
  return { ...WAYS[way], ...served, fake, model, say, shown, texts, refused };
}
