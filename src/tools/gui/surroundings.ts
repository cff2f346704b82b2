import type { EgressRules } from "../../sandbox/egress/types.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import type { LabelledPlace } from "../provenance/workspace-labels.ts";
import type { Workspace } from "../workspace/types.ts";

/** What a browser or a desktop shares with the other built-in tools. */
export interface Surroundings {
  workspace: Workspace;
  sandbox: Sandbox;
  /** A browser does not use its `credentials`, since any page could have them added to a request of its own. */
  egress: EgressRules;
  /** Where the labels of the workspace's files are kept. Uploads, downloads and applications read them or add to them. */
  place: LabelledPlace;
}
