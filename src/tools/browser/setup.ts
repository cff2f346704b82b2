import type { EgressRules } from "../../sandbox/egress/types.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import type { LabelledPlace } from "../provenance/workspace-labels.ts";
import type { Workspace } from "../workspace/types.ts";
import type { BrowserOptions } from "./options.ts";

export interface BrowserSetup extends BrowserOptions {
  workspace: Workspace;
  sandbox: Sandbox;
  /** Its `credentials` are not used, since any page could have them added to a request of its own. */
  egress: EgressRules;
  /** Where the labels of the workspace's files are kept. Uploads read them, and downloads add to them. */
  place: LabelledPlace;
}
