import { BoundedMap } from "../../core/bounded-map.ts";
import type { Asides, GuiShape, Size } from "../../core/gui.ts";
import { canonical, type JsonObject } from "../../core/json.ts";
import type { Preview } from "../../core/screenshot.ts";
import type { Sighting } from "../../core/sighting.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { ToolResult } from "../../core/tool-result.ts";
import type { LeafTool, Tool } from "../../core/tool.ts";
import { type ActionForm, flag, text } from "./actions.ts";
import type { Session, Sessions } from "./sessions.ts";

/** Room for the longest wait, and for a program to start. */
const TIMEOUT_MS = 120_000;
const MAX_IN_FLIGHT = 1000;
const NO_PICTURE: Picture = {};

type Input = { on?: JsonObject; action?: string };
type Picture = Exclude<Preview, string>;

/** An input's own `action`, as the tabs have, becomes its step's `operation`. */
type Fields<Given> = Given extends { action: infer Own } ? Omit<Given, "action"> & { operation: Own } : Given;

/** One call, as a union that `action` narrows. */
export type Step<Actions> = {
  [Name in keyof Actions]: { action: Name } & Fields<Actions[Name]> & Asides;
}[keyof Actions];

/** A browser or a desktop. A `ToolError` that it throws says that nothing happened, unless it is `uncertain`. */
export interface Surface<Actions> extends Session {
  /** What the step would act on now. It changes nothing. */
  inspect(step: Step<Actions>, context: ToolContext): Promise<Sighting>;
  /** The screen, with the step's target marked. */
  preview(step: Step<Actions>, context: ToolContext): Promise<Picture>;
  /** Does it, unless its target is no longer the one in `on`. Then it waits for what the step expects, and throws an `uncertain` error if that does not come. */
  act(step: Step<Actions>, on: JsonObject, context: ToolContext): Promise<ToolResult>;
}

interface Options<Actions> {
  kind: "browser" | "desktop";
  forms: Record<keyof Actions, ActionForm>;
  /** The schemas of `expect` and of whatever else every action of this kind takes. */
  asides: { expect: JsonObject } & Record<string, JsonObject>;
  screen: Size;
  sessions: Sessions<Surface<Actions>>;
  /** What the kind adds to one action's tool, such as its `destination`. */
  extras?: (action: string) => Partial<LeafTool<Input>>;
}

/** A tool for each action, named as in `browser_click`. */
export function guiTools<Actions>({
  kind,
  forms,
  asides,
  screen,
  sessions,
  extras,
}: Options<Actions>): Record<string, Tool> {
  const common = {
    ...asides,
    screenshot: flag("Add a screenshot to the result."),
    caution: text("Why a person must confirm this first, if one must."),
  };

  /** The writes that nobody has been shown. The journal gets a picture of each all the same. */
  const unseen = new BoundedMap<string, boolean>(MAX_IN_FLIGHT);

  function toolFor(action: string, { description, properties, required, effect }: ActionForm): Tool {
    const stepOf = ({ on: _on, action: operation, ...input }: Input) =>
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the input has passed this action's schema
      ({ ...input, ...(operation && { operation }), action }) as Step<Actions> & Asides;
    const inputSchema = {
      type: "object",
      properties: { ...properties, ...common },
      ...(required && { required }),
      additionalProperties: false,
    };
    const made: LeafTool<Input> = {
      kind: "leaf",
      description,
      inputSchema,
      effect,
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the forms are keyed by action
      shape: `${kind}-${action}` as GuiShape,
      screen,
      outward: false,
      timeoutMs: TIMEOUT_MS,
      // The screen may have changed, so any repeat is for the model to decide on.
      retry: { attempts: 1 },
      polling: action === "wait",
      target: ({ on = {} }) => canonical([on.origin ?? on.application, on.role, on.name]),
      async inspect(input, context) {
        const step = stepOf(input);
        const sighting = await (await sessions.of(context)).inspect(step, context);
        if (unseen.get(context.callId) !== false) unseen.set(context.callId, (sighting.effect ?? effect) === "write");
        return step.caution
          ? { ...sighting, guard: `The model's safety check asks a person to confirm: ${step.caution}` }
          : sighting;
      },
      async preview(input, context) {
        unseen.set(context.callId, false);
        return (await sessions.of(context)).preview(stepOf(input), context);
      },
      async execute(input, context) {
        const surface = await sessions.of(context);
        const { screenshot } = unseen.get(context.callId)
          ? await surface.preview(stepOf(input), context).catch(() => NO_PICTURE)
          : NO_PICTURE;
        if (screenshot) await context.record({ type: "screenshot", screenshot });
        return surface.act(stepOf(input), input.on ?? {}, context);
      },
      ...extras?.(action),
    };
    return made;
  }

  return Object.fromEntries(
    Object.entries<ActionForm>(forms).map(([action, form]) => [`${kind}_${action}`, toolFor(action, form)]),
  );
}
