import type { BrowserState } from "../../core/gui.ts";
import { plural } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { entryFor } from "../../sandbox/egress/hosts.ts";
import { describeDialog } from "./browser.ts";
import { BLANK } from "./origins.ts";
import { capture } from "./screenshots.ts";
import type { Tab } from "./tab.ts";
import { SMALL_SNAPSHOT } from "./targets.ts";
import { type Line, render, withAncestors } from "./tree.ts";
import { DialogOpened, type Done, STILL_LOADING, type Turn } from "./turn.ts";

const MAX_NAMED = 8;
const MAX_SMALL_CHANGE = 3;

export interface BrowserOutput extends BrowserState {
  title: string;
  /** What was asked for, or the page or its changed part after an action. */
  snapshot?: string;
  text?: string;
  dialog?: { kind: string; text: string };
  /** Hosts that the page asked for in vain. */
  refused?: string[];
}

export interface Wanted {
  /** `changes` shows nothing if the page is as it was. */
  snapshot: "none" | "changes" | "whole";
  screenshot: boolean;
  tabs: boolean;
  /** The gate has let this call change something, so it may save downloads. */
  mayChange: boolean;
}

/** How things stand after an action. The action has been done, so a page that cannot be read is only remarked on. */
export async function report(turn: Turn, done: Done, wanted: Wanted): Promise<ToolResult<BrowserOutput>> {
  const { browser, context } = turn;
  const { credentials } = browser;
  const { changes: downloads, held } = await browser.downloads.collect(context, wanted.mayChange);
  const seen = await look(turn, done, wanted);
  const { opened, blocked, notes } = browser.takeNews();
  const refused = (await browser.origins.takeRefusals(context)).map((each) => credentials.line(entryFor(each), 100));
  const [dialog] = browser.dialogs;
  const tabs = browser.tabs.map((tab) => ({
    id: tab.id,
    title: tab.title,
    url: credentials.url(tab.page.url()),
    isActive: tab === browser.active,
  }));
  const { url = BLANK, title = "" } = tabs.find(({ isActive }) => isActive) ?? {};
  const changes = [...opened.map((tab) => ({ type: "tab-opened" as const, tab })), ...downloads];
  const { loss } = browser;
  // The model is now told of it, and shown the tab that has come forward.
  if (browser.active) browser.loss = undefined;

  const listed = wanted.tabs || opened.length > 0 || loss ? tabs : [];
  const others = refused.length > MAX_NAMED ? `, and ${refused.length - MAX_NAMED} more` : "";
  const lines = [
    done.said,
    loss,
    browser.active && `Page: ${url}${title && ` ${JSON.stringify(title)}`}`,
    ...listed.map((tab) => {
      const mark = tab.isActive ? " (active)" : opened.includes(tab.id) ? " (new)" : "";
      return `Tab ${tab.id}${mark}: ${tab.url}${tab.title && ` ${JSON.stringify(tab.title)}`}`;
    }),
    dialog && describeDialog(dialog),
    ...downloads.map((each) =>
      each.type === "download"
        ? `Downloaded ${each.path} (${plural(each.bytes, "byte")}).`
        : `The download of ${each.url} failed: ${each.reason.replace(/\.?$/, ".")}`,
    ),
    browser.downloads.underway > 0 && "A download is under way.",
    ...held.map((name) => `The download ${name} is not in the workspace yet. Use browser_download to save it.`),
    ...[...blocked].map(
      (address) =>
        `${credentials.url(address)} was not loaded, since its origin is not allowed. Use browser_navigate to go there, which asks.`,
    ),
    refused.length > 0 && `Refused hosts: ${refused.slice(0, MAX_NAMED).join(", ")}${others}.`,
    ...notes,
    seen.remark,
    seen.snapshot,
    done.text,
  ];
  const output = {
    url,
    title,
    tabs,
    ...(changes.length > 0 && { changes }),
    ...(seen.snapshot !== undefined && { snapshot: seen.snapshot }),
    ...(done.text !== undefined && { text: done.text }),
    ...(dialog && { dialog: { kind: dialog.kind, text: dialog.text } }),
    ...(refused.length > 0 && { refused }),
  };
  return new ToolResult(output, lines.filter(Boolean).join("\n"), seen.image ? [seen.image] : []);
}

async function look(turn: Turn, done: Done, wanted: Wanted): Promise<Done & { remark?: string }> {
  const { browser } = turn;
  const seen: Done & { remark?: string } = { ...done };
  const tab = (turn.chosen = browser.active);
  if (!tab) return seen;
  if (browser.dialogs.length > 0) {
    // Chromium draws nothing meanwhile.
    const image = wanted.screenshot ? tab.picture : undefined;
    return { ...seen, ...(image && { image, remark: "The screenshot is from before the dialog." }) };
  }
  if (tab.isLoading) return { ...seen, remark: STILL_LOADING };
  if (tab.isHung && wanted.tabs) return seen;
  const read = async () => {
    await readTitles(turn, tab);
    if (wanted.snapshot !== "none") {
      const before = wanted.snapshot === "whole" || browser.loss ? [] : tab.shown;
      tab.shown = await tab.read();
      Object.assign(seen, difference(before, tab.shown));
    }
    if (wanted.screenshot) seen.image ??= await capture(turn);
  };
  // A page that goes on to another while it is read fails once.
  await turn
    .guard((signal) => read().catch((error: unknown) => (signal.aborted ? Promise.reject(error) : read())))
    .catch((error: unknown) => {
      if (!(error instanceof DialogOpened)) seen.remark = `The page could not be read: ${turn.explain(error)}`;
    });
  return { ...seen };
}

/** A tab in the background that hangs must not hold up this one. */
async function readTitles({ browser }: Turn, active: Tab): Promise<void> {
  const read = async (tab: Tab) => void (tab.title = browser.credentials.line(await tab.page.title(), 120));
  const others = Promise.allSettled(browser.tabs.filter((tab) => tab !== active && !tab.isHung).map(read));
  await read(active);
  await Promise.race([others, new Promise((resolve) => setTimeout(resolve, 200).unref())]);
}

/** The whole page if that is short or new, and otherwise what has changed in it. */
function difference(before: readonly Line[], after: readonly Line[]): { snapshot?: string; remark?: string } {
  const known = new Set(before.map(({ text }) => text));
  const changed = after.filter(({ text }) => !known.has(text));
  if (changed.length === 0 && before.length === after.length) return {};
  const refs = (lines: readonly Line[]) => lines.map(({ ref }) => ref).join();
  const more = "Use browser_snapshot to see them.";
  if (changed.length <= MAX_SMALL_CHANGE && refs(before) === refs(after)) {
    const flat = changed.map((line) => ({ ...line, depth: 0 }));
    return { remark: "Changed:", snapshot: render(flat, { maxLength: SMALL_SNAPSHOT, more }) };
  }
  const fits = after.reduce((length, { text, depth }) => length + text.length + 2 * depth + 1, 0) <= SMALL_SNAPSHOT;
  if (fits || changed.length === 0 || changed.length > after.length / 2)
    return { snapshot: render(after, { maxLength: SMALL_SNAPSHOT }) };
  const snapshot = render(withAncestors(after, changed), { maxLength: SMALL_SNAPSHOT, more });
  return { remark: "The part that has changed:", snapshot };
}
