import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dialog, Page, Request } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { suggest } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { Credentials } from "./credentials.ts";
import { Downloads } from "./downloads.ts";
import { type Chromium, launch } from "./launch.ts";
import { BLANK, originOf, Origins } from "./origins.ts";
import type { BrowserSetup } from "./setup.ts";
import { Tab } from "./tab.ts";

const MAX_TABS = 20;
const NEW_TAB_MS = 3000;

export interface OpenDialog {
  id: string;
  kind: string;
  text: string;
  origin: string;
  /** What the action before it was on. */
  after: JsonObject | undefined;
  handle: Dialog;
}

/** What has happened since the last result. */
const noNews = () => ({ opened: [] as string[], blocked: new Set<string>(), notes: new Set<string>() });

/** One Chromium with its tabs, started when a page is first needed. */
export class Browser {
  readonly setup: BrowserSetup;
  readonly credentials: Credentials;
  readonly origins: Origins;
  readonly downloads: Downloads;
  readonly tabs: Tab[] = [];
  active: Tab | undefined;
  /** Why the page that the model last saw is gone. It is told so until it opens or picks another. */
  loss: string | undefined;
  /** Oldest first. One holds up every tab of its process, so nothing else is done while there is any. */
  dialogs: OpenDialog[] = [];
  lastTarget: JsonObject | undefined;
  news = noNews();
  isOver = false;
  readonly events = new EventEmitter<{ dialog: [] }>();
  #starting: Promise<Chromium> | undefined;
  readonly #counts = { tabs: 0, refs: 0, coming: 0 };

  constructor(setup: BrowserSetup) {
    this.setup = setup;
    this.credentials = new Credentials(setup.credentials);
    this.origins = new Origins(setup.egress);
    this.downloads = new Downloads(setup, this.credentials);
  }

  get hasStarted(): boolean {
    return this.#starting !== undefined;
  }

  async chromium(context: ToolContext): Promise<Chromium> {
    if (this.isOver) throw new ToolError("The browser has closed. Use browser_navigate to start a new one.");
    const chromium = await (this.#starting ??= this.#start(context));
    this.origins.applyTo(chromium.proxy);
    return chromium;
  }

  async #start(context: ToolContext): Promise<Chromium> {
    try {
      await this.setup.workspace.tie(context);
      const boundary = await this.setup.workspace.boundary(context);
      const chromium = await launch(this.setup, boundary, this.origins.onDecision);
      chromium.pipe.onWindowOpen = () => this.#counts.coming++;
      chromium.context
        .on("page", (page) => this.#adopt(page, chromium))
        .on("request", (request) => this.#watch(request))
        .on("dialog", (dialog) => this.#hold(dialog, chromium))
        .on("close", () => (this.isOver = true));
      return chromium;
    } catch (error) {
      this.isOver = true;
      throw error;
    }
  }

  /** Waits, within bounds, for what an action has set going: loads, requests and new tabs. */
  async settle(since: number, signal: AbortSignal): Promise<void> {
    await this.active?.settle(since, signal);
    const deadline = performance.now() + NEW_TAB_MS;
    while (this.#counts.coming > 0 && performance.now() < deadline) await sleep(20, undefined, { signal });
    this.#counts.coming = 0;
  }

  takeNews(): ReturnType<typeof noNews> {
    const { news } = this;
    this.news = noNews();
    return news;
  }

  /** The tab with this id, or the active one if there is any. */
  find(id: string | undefined): Tab | undefined {
    if (id === undefined) return this.active;
    const tab = this.tabs.find((each) => each.id === id);
    if (tab) return tab;
    const ids = this.tabs.map((each) => each.id);
    throw new ToolError(`There is no tab \`${id}\`.${suggest(id, ids)}`, { kind: "input" });
  }

  async open(context: ToolContext): Promise<Tab> {
    if (this.tabs.length >= MAX_TABS) throw new ToolError(`${MAX_TABS} tabs are open already. Close one first.`);
    const chromium = await this.chromium(context);
    const tab = this.#adopt(await chromium.context.newPage(), chromium);
    this.news.opened = this.news.opened.filter((id) => id !== tab.id);
    await this.activate(tab);
    return tab;
  }

  async activate(tab: Tab): Promise<void> {
    const wasActive = this.active === tab;
    [this.active, this.loss] = [tab, undefined];
    if (!wasActive && this.dialogs.length === 0 && !tab.isHung) await tab.page.bringToFront();
  }

  async closeTab(tab: Tab): Promise<void> {
    this.#drop(tab);
    await tab.page.close();
  }

  /** Gives whether it was the active one. */
  #drop(tab: Tab): boolean {
    if (this.tabs.includes(tab)) this.tabs.splice(this.tabs.indexOf(tab), 1);
    this.dialogs = this.dialogs.filter(({ handle }) => handle.page() !== tab.page);
    if (this.active !== tab) return false;
    this.active = this.tabs.at(-1);
    return true;
  }

  #adopt(page: Page, chromium: Chromium): Tab {
    const known = this.tabs.find((tab) => tab.page === page);
    if (known) return known;
    this.#counts.coming = Math.max(0, this.#counts.coming - 1);
    const tab = new Tab(`t${++this.#counts.tabs}`, page, this.credentials, () => `e${++this.#counts.refs}`);
    if (this.tabs.length >= MAX_TABS) {
      this.news.notes.add(`A new tab was closed, since ${MAX_TABS} are open already.`);
      page.close().catch(() => {});
      return tab;
    }
    this.tabs.push(tab);
    this.news.opened.push(tab.id);
    const lose = (how: string) => {
      if (this.#drop(tab)) this.loss = `Tab ${tab.id} ${how}.`;
      page.close().catch(() => {});
    };
    page
      .on("close", () => lose("has closed"))
      .on("crash", () => lose("has crashed"))
      .on("download", (download) => this.downloads.add(download, chromium.downloads))
      .on("filechooser", () => this.news.notes.add(CHOOSER));
    return tab;
  }

  #watch(request: Request): void {
    if (!request.isNavigationRequest() || originOf(request.url()) === undefined) return;
    this.origins.forgetRefusals();
    if (!this.origins.isOpen(new URL(request.url())) && this.news.blocked.size < 3)
      this.news.blocked.add(request.url());
  }

  #hold(handle: Dialog, { pipe }: Chromium): void {
    this.dialogs.push({
      id: randomBytes(6).toString("hex"),
      kind: handle.type(),
      text: this.credentials.line(handle.message(), 1000),
      origin: originOf(pipe.dialogUrl) ?? originOf(handle.page()?.url() ?? "") ?? BLANK,
      after: this.lastTarget,
      handle,
    });
    this.events.emit("dialog");
  }

  async close(): Promise<void> {
    this.isOver = true;
    await (await this.#starting?.catch(() => {}))?.close();
  }
}

export const CHOOSER = "That opens a file chooser. Use browser_upload on the same element.";

export function describeDialog({ kind, text }: OpenDialog): string {
  const answer = "Answer it with browser_dialog before anything else.";
  return `A dialog is open (${kind})${text && `: ${JSON.stringify(text)}`}. ${answer}`;
}
