import type { CommonActions, Size } from "../../core/gui.ts";
import type { EgressRules } from "../../sandbox/egress/types.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import type { Step } from "../gui/toolset.ts";
import type { LabelledPlace } from "../provenance/workspace-labels.ts";
import type { Workspace } from "../workspace/types.ts";
import type { DesktopOptions } from "./options.ts";

/** What a desktop shares with the other built-in tools. */
export interface Surroundings {
  workspace: Workspace;
  sandbox: Sandbox;
  egress: EgressRules;
  /** Where the workspace's labels are kept. An application can show any file and write any file, as a command can. */
  place: LabelledPlace;
}

/** The options with their defaults filled in. */
export type Setting = Surroundings & DesktopOptions & { name: string; screen: Size };

export type DesktopStep = Step<CommonActions>;
