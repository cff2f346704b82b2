import type { JSHandle } from "playwright-core";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { BrowserActions } from "../../core/gui.ts";
import type { Image } from "../../core/model.ts";
import type { Sighting } from "../../core/sighting.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Step } from "../gui/toolset.ts";
import type { Browser } from "./browser.ts";
import type { Rect } from "./probe/dom.ts";
import type { Tab } from "./tab.ts";

/** How long a page may take to answer. */
export const PATIENCE_MS = 15_000;

export type StepOf<Action extends keyof BrowserActions> = Step<Pick<BrowserActions, Action>>;

/** What an action has to say for itself. */
export interface Done {
  said: string;
  /** What it read, if that was its purpose. */
  snapshot?: string;
  text?: string;
  image?: Image;
}

/** An action as it would be done now. It is worked out afresh for the gate, for the approver and for doing it. */
export interface Plan {
  sighting: Omit<Sighting, "place">;
  /** For the approver, such as `Click button "Save"`. */
  summary: string;
  /** Where its target is on the screen, after bringing it into view. */
  box?(): Promise<Rect | undefined>;
  /** It only looks, so there is nothing to wait for afterwards. */
  isLook?: boolean;
  /** How long it takes by its nature. */
  takesMs?: number;
  /** Must start nothing more once the signal has aborted. A `ToolError` says that nothing happened. */
  run(signal: AbortSignal): Promise<Done>;
}

/** Says that a dialog has opened, and so the page will not answer. */
export class DialogOpened extends Error {}

/** One inspection, preview or action. */
export class Turn {
  readonly browser: Browser;
  readonly context: ToolContext;
  /** Absent only while no page is open. */
  chosen: Tab | undefined;
  readonly #handles: JSHandle[] = [];

  constructor(browser: Browser, context: ToolContext, chosen: Tab | undefined) {
    [this.browser, this.context, this.chosen] = [browser, context, chosen];
  }

  get tab(): Tab {
    if (!this.chosen) throw new ToolError("No page is open. Use browser_navigate first.");
    return this.chosen;
  }

  /** Has the handle released when the turn ends. */
  keep<Handle extends JSHandle>(handle: Handle): Handle {
    this.#handles.push(handle);
    return handle;
  }

  /** Ends as the work does, or sooner: at a cancel, when a dialog opens, or when the page has been silent for too long. */
  async guard<T>(work: (signal: AbortSignal) => Promise<T>, extraMs = 0): Promise<T> {
    const { browser, context } = this;
    context.signal.throwIfAborted();
    const controller = new AbortController();
    const { promise: stopped, reject } = Promise.withResolvers<never>();
    const onDialog = () => reject(new DialogOpened("A dialog opened."));
    const onAbort = () => reject(context.signal.reason);
    const timer = setTimeout(() => reject(this.#silence()), PATIENCE_MS + extraMs);
    browser.events.on("dialog", onDialog);
    context.signal.addEventListener("abort", onAbort);
    try {
      return await Promise.race([stopped, work(controller.signal)]);
    } finally {
      controller.abort();
      clearTimeout(timer);
      browser.events.off("dialog", onDialog);
      context.signal.removeEventListener("abort", onAbort);
    }
  }

  #silence(): Error {
    if (this.chosen?.isLoading) return new Error(STILL_LOADING);
    if (this.chosen) this.chosen.isHung = true;
    return new Error("The page is not responding. Wait, or use browser_navigate, which replaces its tab.");
  }

  /** One line on a failure, without Playwright's log, which quotes the page. */
  explain(error: unknown): string {
    const [first = ""] = messageOf(error).split("\n");
    return this.browser.credentials.line(first.replace(/^\w+\.\w+: (Error: )?/, ""), 300).replace(/\.?$/, ".");
  }

  end(): void {
    for (const handle of this.#handles) handle.dispose().catch(() => {});
  }
}

export const STILL_LOADING = "The page is still loading. Use browser_wait, or navigate elsewhere.";
