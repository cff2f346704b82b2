import { ToolError } from "../../core/errors.ts";
import type { CommonActions } from "../../core/gui.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Surface } from "../gui/toolset.ts";
import type { Setting } from "./setting.ts";

export const Desktop = {
  open(
    _setting: Setting,
    _context: ToolContext,
    _history: { isReplacement: boolean },
  ): Promise<Surface<CommonActions>> {
    throw new ToolError("The desktop cannot start yet.");
  },
};
