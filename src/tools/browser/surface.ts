import { ToolError } from "../../core/errors.ts";
import { canonical, type JsonObject, toJson } from "../../core/json.ts";
import { Queue } from "../../core/queue.ts";
import type { Screenshot } from "../../core/screenshot.ts";
import type { Sighting } from "../../core/sighting.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { ToolResult } from "../../core/tool-result.ts";
import type { Step, Surface } from "../gui/toolset.ts";
import { takeLabels } from "../provenance/carry.ts";
import { Browser, describeDialog } from "./browser.ts";
import { awaitExpectation, EXPECT_MS, unmet } from "./expectations.ts";
import type { Actions } from "./forms.ts";
import { planDownload, planScreenshot, planSnapshot, planText, planWait } from "./looking.ts";
import { moveOf, planDialog, planNavigate, planTabs } from "./navigation.ts";
import { planClick, planDrag, planMouse, planMove, planScroll } from "./pointer.ts";
import { report, type Wanted } from "./report.ts";
import { capture } from "./screenshots.ts";
import type { BrowserSetup } from "./setup.ts";
import { LOAD_MS } from "./tab.ts";
import { staleRef } from "./targets.ts";
import { itemText } from "./tree.ts";
import { DialogOpened, type Done, type Plan, Turn } from "./turn.ts";
import { planFill, planKey, planType } from "./typing.ts";
import { planUpload } from "./upload.ts";

type AnyStep = Step<Actions>;

const LOST = "The page was lost, with its tabs and logins: the browser that showed it has since closed.";
/** Nothing records that an outside client had a browser in an earlier process, or one that was closed as idle. */
const UNSTARTED =
  "No page is open. Any earlier page was lost, with its tabs and logins: a browser outlasts neither a restart nor a long pause.";

/** Takes each step through its inspection, its preview and its doing, one at a time. */
export class BrowserSurface implements Surface<Actions> {
  readonly #browser: Browser;
  readonly #queue = new Queue();
  #inspected: string | undefined;
  #doubtedRef: string | undefined;

  constructor(setup: BrowserSetup, isReplacement: boolean) {
    this.#browser = new Browser(setup);
    if (isReplacement) this.#browser.loss = LOST;
  }

  get isOver(): boolean {
    return this.#browser.isOver;
  }

  close(): Promise<void> {
    return this.#browser.close();
  }

  inspect(step: AnyStep, context: ToolContext): Promise<Sighting> {
    return this.#inTurn(step, context, async (turn) => {
      const { sighting } = await this.#plan(turn, step);
      const isFirst = this.#inspected !== context.callId;
      this.#inspected = context.callId;
      if (isFirst && sighting.effect === "write" && "ref" in step && step.ref) this.#checkRow(turn, step.ref);
      return { ...sighting, place: ["origin"] };
    }).catch(async (error: unknown) => {
      // A refusal may quote the page, and a call that never starts gets no labels from its tool.
      if (this.#browser.active) await takeLabels(context, [{ kind: "untrusted", source: `browser_${step.action}` }]);
      throw error;
    });
  }

  /** A list that is drawn afresh may keep a button and change its row. It is said once, since the row may hold a clock. */
  #checkRow(turn: Turn, ref: string): void {
    const { shown, latest } = turn.tab;
    const seen = itemText(shown, ref);
    const hasChanged = seen !== undefined && seen !== itemText(latest, ref) && this.#doubtedRef !== ref;
    this.#doubtedRef = hasChanged ? ref : undefined;
    if (hasChanged) throw staleRef(turn, latest, `The ref ${ref} may be stale: its row has changed since you saw it.`);
  }

  preview(step: AnyStep, context: ToolContext): Promise<{ text: string; screenshot?: Screenshot }> {
    return this.#inTurn(step, context, async (turn) => {
      const plan = await this.#plan(turn, step);
      const { origin } = plan.sighting.on;
      const text =
        step.action === "navigate" || typeof origin !== "string" ? plan.summary : `${plan.summary} at ${origin}`;
      if (!turn.chosen || opensPage(step)) return { text };
      if (this.#browser.dialogs.length > 0) {
        const { picture } = turn.tab;
        return picture ? { text: `${text}. The screenshot is from before the dialog.`, screenshot: picture } : { text };
      }
      const draw = async () => {
        const target = await plan.box?.();
        return { text, screenshot: { ...(await capture(turn)), target } };
      };
      return turn.guard(draw).catch(() => ({ text }));
    });
  }

  act(step: AnyStep, on: JsonObject, context: ToolContext): Promise<ToolResult> {
    const browser = this.#browser;
    return this.#inTurn(step, context, async (turn) => {
      const { expect } = step;
      const isCheckable =
        expect && step.action !== "wait" && browser.dialogs.length === 0 && turn.chosen === browser.active;
      const before =
        isCheckable && !turn.chosen?.isHung && (await turn.guard(() => unmet(turn, expect)).catch(() => {}));
      // Starting is not the page's time.
      if (opensPage(step)) await browser.chromium(context);

      const plan = await this.#plan(turn, step);
      const now = toJson(plan.sighting.on, (text) => context.redact(text));
      if (step.action !== "wait" && canonical(now) !== canonical(on))
        throw new ToolError("Nothing was done: the target changed just before the action. Look at the page again.");
      const done = await this.#run(turn, step, plan);

      const missing = expect && (await this.#await(turn, step, done));
      if (missing?.length === 0)
        done.said += before && before.length === 0 ? ` ${HELD_ALREADY}` : " The expectation holds.";
      const result = await report(
        turn,
        { ...done, said: done.said.trim() },
        wantedOf(step, plan, Boolean(missing?.length)),
      );
      if (!missing?.length) return result;
      const isDone = step.action !== "wait" && !plan.isLook;
      const lead = isDone
        ? "The action was done, but what was expected did not come"
        : "What was expected did not come";
      throw new ToolError(`${lead}: ${missing.join(", and ")}.\n${result.text}`, { uncertain: isDone });
    });
  }

  async #run(turn: Turn, step: AnyStep, plan: Plan): Promise<Done> {
    const browser = this.#browser;
    const { role, name, item } = plan.sighting.on;
    if (role !== undefined && name !== undefined) browser.lastTarget = { role, name, ...(item && { item }) };
    else if (!plan.isLook && step.action !== "wait") browser.lastTarget = undefined;
    const since = performance.now();
    let done: Done | undefined;
    try {
      await turn.guard(async (signal) => {
        if (turn.chosen && !(step.action === "tabs" && step.operation !== "switch"))
          await browser.activate(turn.chosen);
        done = await plan.run(signal);
      }, plan.takesMs);
    } catch (error) {
      turn.context.signal.throwIfAborted();
      if (error instanceof ToolError) throw error;
      if (error instanceof DialogOpened && !plan.isLook)
        return { said: `${plan.summary}: the page opened a dialog, and nothing after that was done.` };
      if (plan.isLook) throw this.#refusal(turn, error);
      // A button may close its own window.
      if (!turn.chosen?.page.isClosed() || browser.isOver)
        throw new ToolError(`${plan.summary}: ${turn.explain(error)}`, { uncertain: plan.sighting.effect !== "read" });
    }
    if (!plan.isLook && browser.dialogs.length === 0)
      await turn.guard((signal) => browser.settle(since, signal), LOAD_MS).catch(() => {});
    turn.context.signal.throwIfAborted();
    return done ?? { said: `${plan.summary}: done.` };
  }

  /** What is still unmet, or nothing if a dialog is in the way. */
  async #await(turn: Turn, step: AnyStep, done: Done): Promise<string[] | undefined> {
    const ms = step.action === "wait" && step.seconds !== undefined ? step.seconds * 1000 : EXPECT_MS;
    try {
      if (this.#browser.dialogs.length === 0)
        return await turn.guard((signal) => awaitExpectation(turn, step.expect ?? {}, ms, signal), ms);
    } catch (error) {
      turn.context.signal.throwIfAborted();
      if (!(error instanceof DialogOpened)) return ["the page is not responding"];
    }
    done.said += " The expectation has not been checked.";
    return undefined;
  }

  async #plan(turn: Turn, step: AnyStep): Promise<Plan> {
    const browser = this.#browser;
    const { loss, dialogs } = browser;
    if (loss && !opensPage(step) && !(browser.active && (step.action === "tabs" || step.tab !== undefined))) {
      const next = browser.active ? "Use browser_tabs to pick another." : "Use browser_navigate to start again.";
      throw new ToolError(`${loss} ${next}`);
    }
    const isAnswer = step.action === "dialog" || (step.action === "tabs" && /^(list|close)$/.test(step.operation));
    if (dialogs[0] && !isAnswer) throw new ToolError(describeDialog(dialogs[0]));
    // A model that works by pixels begins with a screenshot, even of nothing.
    if (!turn.chosen && step.action === "screenshot") turn.chosen = await browser.open(turn.context);
    try {
      return await turn.guard(async () => planOf(turn, step));
    } catch (error) {
      throw this.#refusal(turn, error);
    }
  }

  #refusal(turn: Turn, error: unknown): unknown {
    const [dialog] = this.#browser.dialogs;
    if (error instanceof ToolError || turn.context.signal.aborted) return error;
    return new ToolError(dialog ? describeDialog(dialog) : `Nothing was done: ${turn.explain(error)}`);
  }

  /** An outside client may send several calls at once. */
  #inTurn<T>(step: AnyStep, context: ToolContext, work: (turn: Turn) => Promise<T>): Promise<T> {
    const browser = this.#browser;
    return this.#queue.run(async () => {
      browser.origins.recall(context);
      if (context.caller && !browser.hasStarted && !browser.loss && needsPage(step))
        throw new ToolError(`${UNSTARTED} Use browser_navigate to start.`);
      const turn = new Turn(browser, context, browser.find(browser.loss === LOST ? undefined : step.tab));
      return work(turn).finally(() => turn.end());
    });
  }
}

function needsPage(step: AnyStep): boolean {
  return step.tab !== undefined || !(opensPage(step) || step.action === "screenshot" || step.action === "tabs");
}

const HELD_ALREADY = "The expectation held even before the action, so it does not show that the action worked.";

function opensPage(step: AnyStep): boolean {
  return step.action === "tabs" ? step.operation === "new" : step.action === "navigate" && !moveOf(step.url);
}

function wantedOf(step: AnyStep, { isLook, sighting }: Plan, hasFailed: boolean): Wanted {
  const snapshot = hasFailed || step.action === "navigate" ? "whole" : isLook ? "none" : "changes";
  return {
    snapshot,
    screenshot: step.screenshot === true,
    tabs: step.action === "tabs",
    mayChange: sighting.effect !== "read",
  };
}

function planOf(turn: Turn, step: AnyStep): Plan | Promise<Plan> {
  switch (step.action) {
    case "navigate":
      return planNavigate(turn, step);
    case "tabs":
      return planTabs(turn, step);
    case "dialog":
      return planDialog(turn, step);
    case "snapshot":
      return planSnapshot(turn, step);
    case "text":
      return planText(turn, step);
    case "screenshot":
      return planScreenshot(turn, step);
    case "wait":
      return planWait(turn, step);
    case "click":
      return planClick(turn, step);
    case "move":
      return planMove(turn, step);
    case "mouse":
      return planMouse(turn, step);
    case "drag":
      return planDrag(turn, step);
    case "scroll":
      return planScroll(turn, step);
    case "type":
      return planType(turn, step);
    case "key":
      return planKey(turn, step);
    case "fill":
      return planFill(turn, step);
    case "download":
      return planDownload(turn);
    case "upload":
      return planUpload(turn, step);
  }
}
