import type { CommonActions, Size } from "../../core/gui.ts";
import type { Surroundings } from "../gui/surroundings.ts";
import type { Step } from "../gui/toolset.ts";
import type { DesktopOptions } from "./options.ts";

/** The options with their defaults filled in. */
export type DesktopSetup = Surroundings & DesktopOptions & { name: string; screen: Size };

export type DesktopStep = Step<CommonActions>;
