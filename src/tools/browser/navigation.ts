import { messageOf, ToolError } from "../../core/errors.ts";
import { READ, write } from "./judge.ts";
import { BLANK, originOf, parseAddress } from "./origins.ts";
import type { Plan, StepOf, Turn } from "./turn.ts";
import { addressesAnAction } from "./wording.ts";

const NAVIGATION_MS = 30_000;
const MOVES = { back: "goBack", forward: "goForward", reload: "reload" } as const;
const STEPS = { back: -1, forward: 1, reload: 0 };
const OPENS_AN_ACTION = write("It opens an address that suggests a change.");

export function moveOf(url: string): keyof typeof MOVES | undefined {
  return (["back", "forward", "reload"] as const).find((move) => move === url.trim().toLowerCase());
}

export function planNavigate(turn: Turn, step: StepOf<"navigate">): Plan | Promise<Plan> {
  const move = moveOf(step.url);
  if (move) return planHistoryMove(turn, move);
  const { browser, context } = turn;
  const url = step.url.trim() === BLANK ? undefined : parseAddress(step.url);
  const isNew = url !== undefined && !browser.origins.isOpen(url);
  if (isNew) browser.origins.checkAskable(url);
  const address = url?.href ?? BLANK;
  const opens = isNew ? { ...READ, reason: `It opens ${url.origin}.` } : READ;
  return {
    sighting: {
      on: { origin: url?.origin ?? BLANK, ...(isNew && { isNew }) },
      ...(addressesAnAction(address) ? OPENS_AN_ACTION : opens),
    },
    summary: `Open ${address}`,
    takesMs: NAVIGATION_MS,
    async run(signal) {
      if (isNew) await browser.origins.approve(url, context);
      await browser.chromium(context);
      const hung = turn.chosen?.isHung ? turn.chosen : undefined;
      if (hung) await browser.closeTab(hung);
      if (hung || !turn.chosen) turn.chosen = await browser.open(context);
      const { page } = turn.tab;
      return load(turn, () => page.goto(address, { waitUntil: "commit", timeout: NAVIGATION_MS, signal }), url);
    },
  };
}

async function planHistoryMove(turn: Turn, move: keyof typeof MOVES): Promise<Plan> {
  const { tab } = turn;
  const address = (await tab.addressAt(STEPS[move])) ?? BLANK;
  const origin = originOf(address) ?? tab.origin;
  const reposts = move === "reload" && tab.wasPosted;
  const change = reposts ? write("It submits a form again.") : addressesAnAction(address) && OPENS_AN_ACTION;
  return {
    sighting: change
      ? { on: { origin, url: turn.browser.credentials.url(address), document: tab.load }, ...change }
      : { on: { origin }, ...READ },
    summary: move === "reload" ? "Reload the page" : `Go ${move}`,
    takesMs: NAVIGATION_MS,
    async run(signal) {
      await tab.stopLoading(signal);
      let hasMoved = false;
      const notice = () => (hasMoved = true);
      tab.page.once("framenavigated", notice);
      const options = { waitUntil: "commit", timeout: NAVIGATION_MS, signal } as const;
      const done = await load(turn, () => tab.page[MOVES[move]](options)).finally(() =>
        tab.page.off("framenavigated", notice),
      );
      if (!hasMoved && move !== "reload") throw new ToolError(`There is no page to go ${move} to.`);
      return done;
    },
  };
}

async function load(turn: Turn, go: () => Promise<{ status(): number } | null>, url?: URL): Promise<{ said: string }> {
  try {
    const status = (await go())?.status() ?? 200;
    return { said: status >= 400 ? `The answer was HTTP ${status}.` : "Opened the page." };
  } catch (error) {
    const message = messageOf(error);
    if (message.includes("Download is starting")) {
      await turn.browser.downloads.expectOne();
      return { said: "That address is a download." };
    }
    if (message.includes("interrupted by another navigation")) return { said: "The page went on to another." };
    // The report says where it was going, and how to ask for that.
    if (turn.browser.news.blocked.size > 0) return { said: "The page did not load." };
    const refusal = url && turn.browser.origins.refusalOf(url);
    if (refusal) throw new ToolError(`The page did not load: ${refusal}`, { kind: "permission" });
    const code = /net::\w+/.exec(message)?.[0];
    if (code === "net::ERR_CACHE_MISS")
      return { said: "That page was the answer to a form, and is not kept. Reloading it would submit the form again." };
    if (code?.startsWith("net::ERR_CERT_"))
      throw new ToolError(`The page did not load: its certificate is not trusted (${code}).`, { kind: "permission" });
    throw code ? new Error(`The page did not load (${code}). Check the address, and that its server is up.`) : error;
  }
}

export function planTabs(turn: Turn, { operation: action, tab: id }: StepOf<"tabs">): Plan {
  const { browser, context } = turn;
  if (action === "switch" && id === undefined) throw new ToolError("Name the `tab` to switch to.", { kind: "input" });
  const subject = action === "switch" || action === "close" ? turn.tab : undefined;
  return {
    sighting: { on: { origin: subject?.origin ?? BLANK }, effect: "read" },
    summary: { list: "List the tabs", new: "Open a tab", switch: "Switch tabs", close: "Close a tab" }[action],
    isLook: action === "list",
    async run() {
      if (action === "list") return { said: browser.tabs.length > 0 ? "Listed the tabs." : "No tab is open." };
      if (!subject) return { said: `Opened tab ${(turn.chosen = await browser.open(context)).id}.` };
      if (action === "close") await browser.closeTab(subject);
      // The model gets the whole of the page that comes to the front.
      if (browser.active) browser.active.shown = [];
      return { said: `${action === "close" ? "Closed" : "Switched to"} tab ${subject.id}.` };
    },
  };
}

export function planDialog({ browser }: Turn, { accept, text }: StepOf<"dialog">): Plan {
  const [dialog] = browser.dialogs;
  if (!dialog) throw new ToolError("No dialog is open.");
  const { id, kind, origin, after, handle } = dialog;
  const confirms = accept && (kind === "confirm" || kind === "prompt");
  return {
    sighting: {
      on: { origin, role: kind, name: dialog.text, document: id, ...(confirms && after && { after }) },
      ...(confirms ? write(`It accepts the page's ${kind} dialog.`) : READ),
    },
    summary: `${accept ? "Accept" : "Dismiss"} the ${kind} ${JSON.stringify(dialog.text)}`,
    async run() {
      browser.dialogs = browser.dialogs.filter((each) => each !== dialog);
      await (accept ? handle.accept(text ?? handle.defaultValue()) : handle.dismiss());
      return { said: `${accept ? "Accepted" : "Dismissed"} the ${kind}.` };
    },
  };
}
