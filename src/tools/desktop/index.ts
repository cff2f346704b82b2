import { basename } from "node:path";
import type { CommonActions } from "../../core/gui.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { commonForms, text } from "../gui/actions.ts";
import { Sessions } from "../gui/sessions.ts";
import type { Surroundings } from "../gui/surroundings.ts";
import { guiTools, type Surface } from "../gui/toolset.ts";
import { checkDesktopOptions, DEFAULT_SCREEN, type DesktopOptions } from "./options.ts";
import { Scale } from "./scale.ts";
import type { DesktopSetup } from "./setup.ts";

const EXPECT = {
  type: "object",
  description: "What must come to hold for the action to count as having worked.",
  properties: { title: text("A part of some window's title.") },
  additionalProperties: false,
};

/** `desktop_*`: one application on a display of its own for each run. Nothing starts before the first call. */
export function desktopTools(given: Surroundings & DesktopOptions): Toolset<Tool> {
  const { workspace, sandbox: _sandbox, egress: _egress, place: _place, ...options } = given;
  checkDesktopOptions(options);
  const { name = basename(options.command[0] ?? ""), screen = DEFAULT_SCREEN } = options;
  const setup: DesktopSetup = { ...given, name, screen };
  const { shot } = new Scale(screen);
  const sessions = new Sessions<Surface<CommonActions>>("desktop", async (context, history) => {
    const { Desktop } = await import("./desktop.ts");
    return Desktop.open(setup, context, history);
  });

  const forms = commonForms({ hasRefs: false });
  const description = `${forms.screenshot.description} The desktop shows ${name}, in ${shot.width} by ${shot.height} pixels.`;
  const mayWrite = new Set(Object.entries(forms).flatMap(([action, { effect }]) => (effect === "read" ? [] : action)));
  const tools = guiTools<CommonActions>({
    kind: "desktop",
    forms: { ...forms, screenshot: { ...forms.screenshot, description } },
    asides: { expect: EXPECT },
    screen: shot,
    sessions,
    extras: (action) => (mayWrite.has(action) ? workspace.undoing : {}),
  });
  return { list: () => tools, close: () => sessions.close() };
}
