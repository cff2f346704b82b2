import { messageOf, ToolError } from "../../core/errors.ts";
import type { MouseButton } from "../../core/gui.ts";
import { gravest, isEditable, judgePress, type Judgement, LOCAL, READ, write } from "./judge.ts";
import { parseModifiers } from "./keys.ts";
import { sight } from "./sight.ts";
import { boxOf, hasSpot, labelOf, type Point, pointOf, type Target, targetAt } from "./targets.ts";
import type { Plan, StepOf, Turn } from "./turn.ts";

const REACH_MS = 3000;
const DRAG_STEPS = 5;

export function checkEnabled(target: Target): void {
  if (target.isDisabled) throw new ToolError(`${labelOf(target)} is disabled.`);
}

/** Keys go up again whatever happens, even if a dialog holds that back for a while. */
export async function holding<T>({ tab }: Turn, keys: readonly string[], work: () => Promise<T>): Promise<T> {
  const pressed = keys.filter((key) => !tab.heldKeys.has(key));
  try {
    for (const key of pressed) await tab.page.keyboard.down(key);
    return await work();
  } finally {
    for (const key of pressed.toReversed()) await tab.page.keyboard.up(key).catch(() => {});
  }
}

async function moveTo({ tab }: Turn, point: Point, steps = 1): Promise<void> {
  tab.pointer = point;
  await tab.page.mouse.move(point.x, point.y, { steps });
}

/** Moves the pointer there, and throws if something else is under it then: hovering can bring up a button. */
async function reach(turn: Turn, target: Target): Promise<Point> {
  const point = await pointOf(target);
  await moveTo(turn, point);
  const found = await targetAt(turn, point);
  const isSame =
    found.id === target.id && (await found.control.evaluate((one, other) => one === other, target.control));
  const isAlike = found.id === target.id && found.role === target.role && found.name === target.name;
  // The middle of a region may be on text or an image inside it.
  const isInside =
    !target.point && found.id === target.id && found.kind === "plain" && judgePress(found).effect === "read";
  if (isSame || isInside || (target.point && isAlike && found.item === target.item)) return point;
  throw new ToolError(`Nothing was pressed: ${labelOf(found)} is under the pointer, in place of ${labelOf(target)}.`);
}

export async function click(
  turn: Turn,
  target: Target,
  signal: AbortSignal,
  { button, count }: { button?: MouseButton; count?: number } = {},
): Promise<void> {
  const options = { button, clickCount: count };
  if (target.point || target.kind === "plain") {
    const { x, y } = await reach(turn, target);
    signal.throwIfAborted();
    return turn.tab.page.mouse.click(x, y, options);
  }
  turn.tab.pointer = await pointOf(target);
  try {
    // Playwright stops the events if they would land on anything else.
    await target.element.click({ ...options, signal, timeout: REACH_MS, noWaitAfter: true });
  } catch (error) {
    const log = messageOf(error);
    const [cause] =
      /intercepts pointer events|not (visible|stable|enabled|attached)|outside of the viewport/.exec(log) ?? [];
    const lastTry = log.slice(log.lastIndexOf("retrying click") + 1);
    // The click has been sent, and the page is slow to handle it.
    if (!signal.aborted && /Timeout \d+ms[^]*performing click action/.test(log.split("\n")[0] + lastTry))
      return target.probe.evaluate(() => {}).catch(() => {});
    if (!cause || lastTry.includes("performing click action")) throw error;
    const why = cause.startsWith("intercepts") ? "covered by another element" : cause;
    throw new ToolError(`Nothing was pressed: ${labelOf(target)} is ${why}. Look at the page again.`);
  }
}

function refuseCarrying(turn: Turn, isCarrying: boolean, how: string): void {
  if (!turn.browser.credentials.hasTyped || !isCarrying) return;
  const message = `Since a credential was typed in this browser, ${how} is refused: it could carry the credential along.`;
  throw new ToolError(`${message} Use browser_type.`, { kind: "permission" });
}

function planOn(turn: Turn, target: Target, judgement: Judgement, verb: string, run: Plan["run"]): Plan {
  return {
    sighting: sight(turn, target, judgement),
    summary: `${verb} ${labelOf(target)}`,
    box: () => boxOf(target),
    run,
  };
}

export async function planClick(turn: Turn, step: StepOf<"click">): Promise<Plan> {
  const modifiers = parseModifiers(step.modifiers);
  const target = await targetAt(turn, step);
  checkEnabled(target);
  refuseCarrying(turn, step.button === "middle" && target.kind !== "link", "a middle click, which pastes,");
  return planOn(turn, target, judgePress(target), "Click", async (signal) => {
    await holding(turn, modifiers, () => click(turn, target, signal, step));
    return { said: `Clicked ${labelOf(target)}.` };
  });
}

export async function planMove(turn: Turn, step: StepOf<"move">): Promise<Plan> {
  const target = await targetAt(turn, step, { isAimed: false });
  return planOn(turn, target, READ, "Hover over", async () => {
    if (hasSpot(step)) await moveTo(turn, await pointOf(target));
    const { x, y } = turn.tab.pointer;
    return { said: `The pointer is at (${Math.round(x)}, ${Math.round(y)}), over ${labelOf(target)}.` };
  });
}

/** Either half is judged as the whole click, since a page may act on either. */
export async function planMouse(turn: Turn, step: StepOf<"mouse">): Promise<Plan> {
  const { tab } = turn;
  const target = await targetAt(turn, step);
  const isDown = step.state === "down";
  const hasMoved = tab.grip?.name !== target.name || tab.grip.origin !== target.origin;
  if (!isDown) refuseDrop(turn, tab.grip?.origin ?? target.origin, target, hasMoved);
  const judgement = gravest(judgePress(target), !isDown && hasMoved ? LOCAL : READ);
  return planOn(turn, target, judgement, isDown ? "Press the button on" : "Release the button on", async (signal) => {
    // What is being dragged may itself be under the pointer.
    await (isDown ? reach(turn, target) : moveTo(turn, await pointOf(target), DRAG_STEPS));
    signal.throwIfAborted();
    tab.grip = isDown ? { name: target.name, origin: target.origin } : undefined;
    await tab.page.mouse[step.state]();
    return { said: `The button is ${step.state} on ${labelOf(target)}.` };
  });
}

function refuseDrop(turn: Turn, from: string, to: Target, hasMoved: boolean): void {
  refuseCarrying(turn, from !== to.origin || (hasMoved && isEditable(to)), "a drop into a field or another origin");
}

export async function planDrag(turn: Turn, step: StepOf<"drag">): Promise<Plan> {
  const modifiers = parseModifiers(step.modifiers);
  if (!step.path.every(hasSpot)) throw new ToolError("Each spot of a path needs a ref, or x and y.", { kind: "input" });
  const targets: Target[] = [];
  for (const spot of step.path) targets.push(await targetAt(turn, spot));
  const [from, to] = [targets[0], targets.at(-1)];
  if (!from || !to) throw new ToolError("A path needs two spots.", { kind: "input" });
  refuseDrop(turn, from.origin, to, true);
  const onto = /\b(trash|bin)\b/i.test(to.name) ? write("It drops something where it may be deleted.") : judgePress(to);
  const { on, ...rest } = sight(turn, from, gravest(judgePress(from), onto, LOCAL));
  const end = sight(turn, to, onto).on;
  return {
    sighting: { ...rest, on: { ...on, to: end, ...(to.origin !== from.origin && { sendsTo: to.origin }) } },
    summary: `Drag ${labelOf(from)} to ${labelOf(to)}`,
    box: () => boxOf(from),
    takesMs: targets.length * 200,
    async run(signal) {
      await reach(turn, from);
      await holding(turn, modifiers, async () => {
        await turn.tab.page.mouse.down();
        for (const target of targets.slice(1)) {
          signal.throwIfAborted();
          await moveTo(turn, await pointOf(target).catch(interrupted), DRAG_STEPS);
        }
        await turn.tab.page.mouse.up();
      });
      return { said: `Dragged ${labelOf(from)} to ${labelOf(to)}.` };
    },
  };
}

function interrupted(error: unknown): never {
  throw new Error(`The button is still down, since the drag could not go on: ${messageOf(error)}`);
}

export async function planScroll(turn: Turn, step: StepOf<"scroll">): Promise<Plan> {
  const { dx = 0, dy = 0 } = step;
  const modifiers = parseModifiers(step.modifiers);
  if (dx === 0 && dy === 0 && step.ref === undefined)
    throw new ToolError("Give dx or dy, or the ref of an element to bring into view.", { kind: "input" });
  const { width = 0, height = 0 } = turn.tab.page.viewportSize() ?? {};
  const target = await targetAt(turn, hasSpot(step) ? step : { x: width / 2, y: height / 2 }, { isAimed: false });
  const plan = planOn(turn, target, READ, "Scroll at", async () => {
    const point = await pointOf(target);
    if (dx === 0 && dy === 0) return { said: `${labelOf(target)} is in view.` };
    await moveTo(turn, point);
    await holding(turn, modifiers, () => turn.tab.page.mouse.wheel(dx, dy));
    // The wheel is answered before the page has moved.
    await target.frame.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    return { said: `Scrolled by (${dx}, ${dy}).` };
  });
  // Whatever happens to be in the middle of the screen is not what this acts on.
  return step.ref === undefined ? { ...plan, sighting: { on: { origin: target.origin }, effect: "read" } } : plan;
}
