import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession, ElementHandle, Frame, Page, Request } from "playwright-core";
import { BoundedMap } from "../../core/bounded-map.ts";
import type { Screenshot } from "../../core/screenshot.ts";
import type { Credentials } from "./credentials.ts";
import { documentIn, originOfFrame } from "./documents.ts";
import { type Line, linesOf } from "./tree.ts";

const MAX_REFS = 100_000;
/** How long the network must be still for an action to have played out. */
const QUIET_MS = 60;
const FETCH_MS = 1500;
export const LOAD_MS = 10_000;

/** By an input's `type`. The accessibility tree calls each a textbox. */
const FORMATS = new Map([
  ["date", "YYYY-MM-DD"],
  ["time", "HH:MM"],
  ["datetime-local", "YYYY-MM-DDTHH:MM"],
  ["month", "YYYY-MM"],
  ["week", "YYYY-Www"],
]);
const MAX_NEW_FIELDS = 100;

type Finder = () => Promise<ElementHandle | undefined>;

async function typeOf(find: Finder | undefined): Promise<string> {
  await using field = await find?.();
  return (await field?.getAttribute("type"))?.toLowerCase() ?? "";
}

/** One page, with what is kept of it between actions. */
export class Tab {
  readonly id: string;
  readonly page: Page;
  /** As last read, since a page that is busy or shows a dialog cannot be asked. */
  title = "";
  /** The tree as it was when the last result was made. */
  shown: readonly Line[] = [];
  /** The tree as it was last read. */
  latest: Line[] = [];
  /** The latest screenshot of this document. */
  picture: Screenshot | undefined;
  pointer = { x: 0, y: 0 };
  /** The name and the origin of what the left button is held down on. */
  grip: { name: string; origin: string } | undefined;
  readonly heldKeys = new Set<string>();
  isHung = false;
  /** Another for each page that it asks for, in any process. */
  load = "";
  readonly #credentials: Credentials;
  readonly #newRef: () => string;
  readonly #refs = new BoundedMap<string, string>(MAX_REFS);
  /** By the ref of each textbox that has been looked at. */
  readonly #types = new BoundedMap<string, string>(MAX_REFS);
  #finders = new Map<string, Finder>();
  /** With when each began. */
  readonly #requests = new Map<Request, number>();
  /** How each frame was last loaded. */
  readonly #methods = new WeakMap<Frame, string>();
  #session: Promise<CDPSession> | undefined;
  #stirredAt = 0;

  constructor(id: string, page: Page, credentials: Credentials, newRef: () => string) {
    [this.id, this.page, this.#credentials, this.#newRef] = [id, page, credentials, newRef];
    const end = (request: Request) => {
      if (this.#requests.delete(request)) this.#stirredAt = performance.now();
    };
    page.on("requestfinished", end).on("requestfailed", end);
    page.on("request", (request) => {
      if (!/^(document|fetch|xhr|script|stylesheet)$/.test(request.resourceType())) return;
      this.#requests.set(request, performance.now());
      if (!request.isNavigationRequest()) return;
      this.#methods.set(request.frame(), request.method());
      if (!request.frame().parentFrame()) this.load = randomBytes(6).toString("hex");
    });
    // A page that has come may stream for ever, and can be used meanwhile.
    page.on("response", (response) => {
      if (response.request().isNavigationRequest()) end(response.request());
    });
    page.on("framenavigated", () => (this.picture = undefined));
    page.on("framedetached", (frame) => {
      for (const request of this.#requests.keys()) if (request.frame() === frame) end(request);
    });
  }

  get origin(): string {
    return originOfFrame(this.page.mainFrame());
  }

  /** Chromium answers nothing about a page while it waits for the next one. */
  get isLoading(): boolean {
    return [...this.#requests.keys()].some((each) => each.isNavigationRequest() && !each.frame().parentFrame());
  }

  /** Reloading it would send a form again. */
  get wasPosted(): boolean {
    return this.#methods.get(this.page.mainFrame()) === "POST";
  }

  /** The address so many steps on in its history, if there is one. */
  async addressAt(steps: number): Promise<string | undefined> {
    const { entries, currentIndex } = await (await this.#devTools()).send("Page.getNavigationHistory");
    return entries[currentIndex + steps]?.url;
  }

  /** Playwright would take the end of a pending load for the failure of the move that replaces it. */
  async stopLoading(signal: AbortSignal): Promise<void> {
    if (this.isLoading) await (await this.#devTools()).send("Page.stopLoading");
    while (this.isLoading) await sleep(15, 0, { signal });
  }

  #devTools(): Promise<CDPSession> {
    return (this.#session ??= this.page.context().newCDPSession(this.page));
  }

  /** Frames that have no document yet never answer. */
  frames(): Frame[] {
    return this.page.frames().filter((frame) => !frame.parentFrame() || frame.url() !== "");
  }

  /** The element that has this ref in the latest tree. */
  async elementOf(ref: string): Promise<ElementHandle | undefined> {
    return this.#finders.get(ref)?.();
  }

  /**
   * The whole tree, always, since a narrower snapshot would cancel Playwright's other refs. Ours are never reused:
   * its own start again in each tab, and in a frame at each load.
   */
  async read(): Promise<Line[]> {
    const before = await this.secretValues();
    // Playwright would wait for a document that has no body to get one.
    const isEmpty = (await this.page.locator("body,frameset,:root:not(html)").count()) === 0;
    const nodes: unknown = isEmpty ? [] : await this.page.ariaSnapshotJSON({ mode: "ai", timeout: 2 * LOAD_MS });
    const hidden = [...before, ...(await this.secretValues())].map(({ value }) => value);
    const finders = new Map<string, Finder>();
    const words = (await Promise.all(this.frames().map((frame) => this.#wordsIn(frame).catch(() => [])))).flat();
    const added = words.map(({ node }) => node);
    const refFor = (theirs: string, identity: string) => {
      const key = `${theirs} ${identity}`;
      const ref = this.#refs.set(key, this.#refs.get(key) ?? this.#newRef());
      const byRef = async () => (await this.page.getByRef(theirs).elementHandles())[0];
      finders.set(ref, words.find(({ node }) => node.ref === theirs)?.finder ?? byRef);
      return ref;
    };
    const formatOf = (ref: string) => FORMATS.get(this.#types.get(ref) ?? "");
    const flatten = () =>
      linesOf([nodes, added].flat(), { refFor, hidden, formatOf, scrub: (text) => this.#credentials.scrub(text) });
    const draft = flatten();
    const fields = draft
      .flatMap(({ role, ref }) => (role === "textbox" && ref && this.#types.get(ref) === undefined ? ref : []))
      .slice(0, MAX_NEW_FIELDS);
    await Promise.all(fields.map(async (ref) => this.#types.set(ref, await typeOf(finders.get(ref)).catch(() => ""))));
    const lines = fields.some(formatOf) ? flatten() : draft;
    [this.#finders, this.latest, this.isHung] = [finders, lines, false];
    return lines;
  }

  /** Nodes to follow Playwright's. They are out of their place, so each quotes its row. */
  async #wordsIn(frame: Frame) {
    const { id, probe } = await documentIn(frame);
    return (await probe.evaluate((own) => own.clickableWords())).map(({ position, name, item }) => {
      const row = this.#credentials.line(item, 100);
      const finder: Finder = async () => {
        const element: ElementHandle | null = (
          await probe.evaluateHandle((own, at) => own.wordAt(at), position)
        ).asElement();
        return element ?? undefined;
      };
      const node = {
        role: "generic",
        name,
        text: row && `in ${JSON.stringify(row)}`,
        cursor: "pointer",
        ref: `${id} ${position}`,
      };
      return { node, finder };
    });
  }

  /** What password fields hold, and those with a credential. A field that the page has filled with one is locked too. */
  async secretValues(): Promise<{ value: string; isLocked: boolean }[]> {
    const inFrame = async (frame: Frame) => {
      const { probe } = await documentIn(frame);
      const values = await probe.evaluate((own) => own.values());
      for (const { value } of values.filter((each) => !each.isLocked && this.#credentials.isOne(each.value)))
        await probe.evaluate((own, held) => own.lockHolding(held), value);
      return values.filter(({ isSecret }) => isSecret);
    };
    return (await Promise.all(this.frames().map((frame) => inFrame(frame).catch(() => [])))).flat();
  }

  /** The visible text of the page and its frames. */
  async text(): Promise<string> {
    const inFrame = async (frame: Frame) => {
      const element = frame.parentFrame() ? await frame.frameElement() : undefined;
      const isShown = (await element?.isVisible()) ?? true;
      await element?.dispose();
      return isShown ? (await documentIn(frame)).probe.evaluate((own) => own.text()) : "";
    };
    const texts = await Promise.all(
      this.frames().map((frame) => (frame.parentFrame() ? inFrame(frame).catch(() => "") : inFrame(frame))),
    );
    return this.#credentials.scrub(
      texts
        .join("\n")
        .replace(/\n{3,}/g, "\n\n")
        .trim(),
    );
  }

  /** Waits, within bounds, for the loads and requests that have begun since an action did. */
  async settle(since: number, signal: AbortSignal): Promise<void> {
    const start = (this.#stirredAt = performance.now());
    const isAwaited = ([request, at]: [Request, number]) =>
      at >= since && performance.now() - start < (request.isNavigationRequest() ? LOAD_MS : FETCH_MS);
    const isStirring = () => performance.now() - Math.min(this.#stirredAt, start + FETCH_MS) < QUIET_MS;
    while (!this.page.isClosed() && (isStirring() || [...this.#requests].some(isAwaited)))
      await sleep(15, 0, { signal });
    if (this.isLoading) return;
    const timeout = 2 * FETCH_MS;
    await Promise.allSettled(this.frames().map((frame) => frame.waitForLoadState("domcontentloaded", { timeout })));
  }
}
