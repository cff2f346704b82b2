import type { BrowserActions, CommonActions, Size } from "../../core/gui.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { memoize } from "../body.ts";

/** A browser or a desktop among an agent's tools. */
export interface Screen {
  kind: "browser" | "desktop";
  size: Size;
  /** The name of each action's tool. */
  tools: ReadonlyMap<string, string>;
}

const COMMON: (keyof CommonActions)[] = [
  "screenshot",
  "click",
  "move",
  "mouse",
  "drag",
  "scroll",
  "type",
  "key",
  "wait",
];
/** No provider's tool depends on `dialog` or `upload`. */
const NEEDED: Record<Screen["kind"], (keyof BrowserActions)[]> = {
  desktop: COMMON,
  browser: [...COMMON, "navigate", "snapshot", "text", "fill", "tabs"],
};

/** Those that a provider's own tool can stand for: each action belongs to exactly one tool. The desktop comes first. */
export const screensOf = memoize((offered: readonly ToolDefinition[]): Screen[] =>
  (["desktop", "browser"] as const).flatMap((kind) => {
    const own = offered.filter(({ shape }) => shape?.startsWith(`${kind}-`));
    const tools = new Map(own.map(({ shape = "", name }) => [shape.slice(kind.length + 1), name]));
    const size = own[0]?.screen;
    const isWhole = tools.size === own.length && NEEDED[kind].every((action) => tools.has(action));
    return size && isWhole ? [{ kind, size, tools }] : [];
  }),
);

export function hasName(tools: readonly ToolDefinition[], names: readonly string[]): boolean {
  return tools.some(({ name }) => names.includes(name));
}
