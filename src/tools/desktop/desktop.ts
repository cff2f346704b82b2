import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { BoundedMap } from "../../core/bounded-map.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { CommonActions } from "../../core/gui.ts";
import { canonical, type JsonObject } from "../../core/json.ts";
import { Queue } from "../../core/queue.ts";
import type { Screenshot } from "../../core/screenshot.ts";
import type { Sighting } from "../../core/sighting.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { ToolResult } from "../../core/tool-result.ts";
import type { Surface } from "../gui/toolset.ts";
import { asCommand } from "../provenance/commands.ts";
import { recordArtifacts } from "../workspace/artifacts.ts";
import { moveIn } from "../workspace/tenants.ts";
import { Application } from "./application.ts";
import type { Display } from "./display.ts";
import { Hands } from "./hands.ts";
import { judge, type Judgement } from "./judge.ts";
import { Likeness } from "./likeness.ts";
import { type Plan, planOf } from "./plan.ts";
import { toPng } from "./png.ts";
import { crop, resize } from "./raster.ts";
import { listTitles, type Report, resultOf } from "./report.ts";
import { type Box, fit, Scale } from "./scale.ts";
import type { DesktopSetup, DesktopStep } from "./setup.ts";
import { patchesOf, targetOf } from "./target.ts";

const EXPECT_SECONDS = 5;
const POLL_MS = 100;
const MAX_ZOOM = 4;
/** Calls whose target is remembered. A run has one open at a time, and an outside client may have a few. */
const MAX_REMEMBERED = 4;
const LOST = "The earlier desktop was lost, with whatever was not saved, and the application has been started again.";
/** An outside client may have had one from another process, or one that was closed while idle. */
const FRESH = "The application has just been started. Any earlier desktop was lost, with whatever was not saved.";

/** One application on one display, for one run. */
export class Desktop implements Surface<CommonActions> {
  readonly #id = randomBytes(8).toString("hex");
  readonly #setup: DesktopSetup;
  readonly #application: Application;
  readonly #display: Display;
  readonly #hands: Hands;
  readonly #scale: Scale;
  /** By call. `hasWaited` is known from a second inspection, which only a wait brings. */
  readonly #seen = new BoundedMap<string, { likeness: Likeness; hasWaited: boolean }>(MAX_REMEMBERED);
  /** What the model is told for as long as it may have an earlier desktop in mind. */
  #loss: string | undefined;
  readonly #queue = new Queue();

  private constructor(setup: DesktopSetup, application: Application, loss: string | undefined) {
    this.#setup = setup;
    this.#application = application;
    this.#display = application.display;
    this.#hands = new Hands(application.display);
    this.#scale = new Scale(setup.screen);
    this.#loss = loss;
  }

  static async open(setup: DesktopSetup, context: ToolContext, history: { isReplacement: boolean }): Promise<Desktop> {
    await setup.workspace.prepareToChange(context);
    const { root } = await setup.workspace.boundary(context);
    const application = await asCommand(setup.place, context, (own) => Application.start(setup, own));
    const loss = history.isReplacement ? LOST : context.caller && FRESH;
    return moveIn(context, root, new Desktop(setup, application, loss));
  }

  get isOver(): boolean {
    return this.#application.isOver;
  }

  close(): Promise<void> {
    return this.#application.close();
  }

  inspect(step: DesktopStep, context: ToolContext): Promise<Sighting> {
    const plan = planOf(step, this.#scale);
    return this.#inTurn(context, () => this.#sight(step, plan, context, "inspect"));
  }

  preview(step: DesktopStep, context: ToolContext): Promise<{ screenshot: Screenshot }> {
    return this.#inTurn(context, async () => {
      const { marked } = await targetOf(step, planOf(step, this.#scale), this.#display, this.#scale);
      return { screenshot: { ...(await this.#picture()), target: this.#scale.boxToShot(marked) } };
    });
  }

  act(step: DesktopStep, on: JsonObject, context: ToolContext): Promise<ToolResult> {
    const plan = planOf(step, this.#scale);
    const { workspace } = this.#setup;
    return this.#inTurn(context, async () => {
      const work = () => this.#carryOut(step, plan, on, context);
      if (this.#judge(step, plan).effect === "read") return resultOf(...(await work()));
      const { value, changes } = await workspace.change(context, async ({ root }) => ({ root, done: await work() }));
      const [report, image] = value.done;
      const { artifacts } = await recordArtifacts(changes, value.root, context);
      return resultOf({ ...report, changed: changes.map(({ path }) => path), artifacts }, image);
    });
  }

  /** An outside client's calls may overlap. Each trades labels with the workspace, since even an error can quote a file. */
  #inTurn<T>(context: ToolContext, work: () => Promise<T>): Promise<T> {
    return this.#queue.run(() =>
      asCommand(this.#setup.place, context, (own) => {
        context.signal.throwIfAborted();
        this.#application.egress.begin(own);
        return work();
      }),
    );
  }

  #judge(step: DesktopStep, plan: Plan): Judgement {
    const judgement = judge(step, plan, this.#hands.held);
    const isUnconfined = judgement.effect === "local" && !this.#setup.sandbox.confines;
    return isUnconfined ? { effect: "write", deed: "types into an application that has no sandbox" } : judgement;
  }

  async #sight(step: DesktopStep, plan: Plan, context: ToolContext, stage: "inspect" | "act"): Promise<Sighting> {
    const display = this.#display;
    await display.pulse();
    const ending = await this.#application.takeEnding();
    if (ending) throw new ToolError(ending);
    if (this.#loss && plan.gestures.length > 0)
      throw new ToolError(`${this.#loss} Take a screenshot before you go on.`);

    await display.survey();
    const { effect, deed } = this.#judge(step, plan);
    const target = await targetOf(step, plan, display, this.#scale);
    // Redacted as the gate would, so that `act` gets back what it would find.
    const on = { application: context.redact(this.#setup.name), window: context.redact(target.window?.title ?? "") };
    const place = ["application"];
    if (effect !== "write") return { on, effect, place };

    const look = () => patchesOf(target, display);
    const seen = this.#seen.get(context.callId);
    // A window with a clock in it is never the same twice, and that must not stop keys that nobody was asked about.
    const isExempt = stage === "act" && target.isWholeWindow && !seen?.hasWaited;
    const isSame = seen && (isExempt || (await seen.likeness.holds(look, context.signal)));
    const likeness = isSame ? seen.likeness : new Likeness(await look());
    this.#seen.set(context.callId, { likeness, hasWaited: seen !== undefined });
    return { on: { ...on, desktop: this.#id, pixels: likeness.digest }, effect, place, reason: `It ${deed}.` };
  }

  async #carryOut(step: DesktopStep, plan: Plan, on: JsonObject, context: ToolContext) {
    const { signal } = context;
    const display = this.#display;
    const now = await this.#sight(step, plan, context, "act");
    this.#seen.delete(context.callId);
    if (plan.gestures.length > 0 && canonical(now.on) !== canonical(on))
      throw new ToolError("Nothing was done, since the target changed just before the action. Take a screenshot.");

    try {
      if (await display.focus()) await display.settle(signal);
      if (plan.gestures.length > 0) {
        await this.#hands.perform(plan.gestures, signal);
        await display.catchUp(signal, now.effect === "write" ? "long" : "brief");
      }
      await this.#awaitExpected(step, signal);
      return await this.#observe(step, plan);
    } catch (error) {
      if (now.effect === "read") throw error;
      throw new ToolError(messageOf(error), { uncertain: true });
    }
  }

  async #awaitExpected(step: DesktopStep, signal: AbortSignal): Promise<void> {
    const display = this.#display;
    const title = step.expect?.title;
    const given = step.action === "wait" ? step.seconds : undefined;
    if (title === undefined) {
      if (step.action !== "wait") return;
      await sleep((given ?? 1) * 1000, undefined, { signal });
      return display.catchUp(signal);
    }
    const seconds = given ?? EXPECT_SECONDS;
    const deadline = performance.now() + seconds * 1000;
    const titles = () => display.windows.all.map((window) => window.title);
    const holds = () => titles().some((each) => each.includes(title));
    if (holds()) return;
    while (!holds()) {
      if (performance.now() >= deadline || display.exitCode !== undefined) {
        const ending = await this.#application.takeEnding();
        const instead = ending ?? `The windows are: ${listTitles(titles()) || "none"}.`;
        throw new ToolError(`No window had ${JSON.stringify(title)} in its title within ${seconds} s. ${instead}`);
      }
      await sleep(POLL_MS, undefined, { signal });
      await Promise.all([display.pulse(), display.survey()]);
    }
    await display.catchUp(signal);
  }

  async #observe(step: DesktopStep, plan: Plan): Promise<[Report, Screenshot | undefined]> {
    const display = this.#display;
    const { active, all } = display.windows;
    const image = step.action === "screenshot" || step.screenshot ? await this.#picture(plan.region) : undefined;
    const hasPointer = plan.points.length > 0 || !["type", "key", "wait"].includes(step.action);
    const pointer = hasPointer ? this.#scale.toShot(await display.pointer()) : undefined;
    const ending = await this.#application.takeEnding();
    if (ending && display.exitCode !== 0) throw new ToolError(ending);
    const notice = ending ?? this.#loss;
    if (image && !plan.region) this.#loss = undefined;
    const otherWindows = all.filter((window) => window !== active).map(({ title }) => title);
    return [
      { window: active?.title, otherWindows, pointer, notice, refused: this.#application.egress.takeRefusals() },
      image,
    ];
  }

  async #picture(region?: Box): Promise<Screenshot> {
    const frame = await this.#display.frame();
    const { shot } = this.#scale;
    return toPng(region ? resize(crop(frame, region), fit(region, shot, MAX_ZOOM)) : resize(frame, shot));
  }
}
