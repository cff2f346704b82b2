import type { BrowserToolset20260801, ComputerToolset20260801 } from "@anthropic-ai/sdk/resources/messages";
import type { BrowserActions } from "../../core/gui.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { hasName, type Screen, screensOf } from "../gui/screens.ts";
import { type Call, translate } from "../gui/translate.ts";
import type { Settings } from "../protocol.ts";
import { BROWSER_MEMBERS, COMPUTER_MEMBERS, UNSUPPORTED } from "./members.ts";

export type Toolset = ComputerToolset20260801 | BrowserToolset20260801;

const NAMES = { desktop: "computer", browser: "browser" };
/** The others stay on offer beside the toolset, for credentials, `expect`, dialogs, paging, lists and half presses. */
const COVERED: (keyof BrowserActions)[] = [
  "screenshot",
  "click",
  "move",
  "mouse",
  "drag",
  "scroll",
  "navigate",
  "tabs",
  "upload",
];

/** The screens that are offered as Anthropic's toolsets. */
export function toolsetsFor({ computerUse }: Settings, tools: readonly ToolDefinition[]): Screen[] {
  return computerUse ? screensOf(tools).filter(({ kind }) => !hasName(tools, [NAMES[kind]])) : [];
}

export function toolsetOf({ kind, tools }: Screen): Toolset {
  if (kind === "desktop") return { type: "computer_toolset_20260801" };
  const off = Object.fromEntries(UNSUPPORTED.map((member) => [member, { enabled: false }]));
  return { type: "browser_toolset_20260801", configs: { ...off, file_upload: { enabled: tools.has("upload") } } };
}

/** Whether a toolset takes this tool's place. */
export function isCovered({ name }: ToolDefinition, screens: readonly Screen[]): boolean {
  return screens.some(({ tools }) => COVERED.some((action) => tools.get(action) === name));
}

export function translateMember(toolset: string, written: Call, screens: readonly Screen[]): Call {
  const screen = screens.find(({ kind }) => NAMES[kind] === toolset);
  return translate(toolset, written, toolset === NAMES.browser ? BROWSER_MEMBERS : COMPUTER_MEMBERS, screen);
}
