import type { JsonObject } from "../../core/json.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { checkEgressRules } from "../../sandbox/egress/rules.ts";
import { Sessions } from "../gui/sessions.ts";
import { guiTools, type Surface } from "../gui/toolset.ts";
import { type Actions, ASIDES, browserForms } from "./forms.ts";
import { checkBrowserOptions, DEFAULT_VIEWPORT } from "./options.ts";
import type { BrowserSetup } from "./setup.ts";

type Input = { on?: JsonObject };

const OUTWARD = new Set(["navigate", "click", "mouse", "drag", "type", "key", "fill", "upload", "dialog"]);
const UNPROTECTED =
  "The browser has no sandbox at all: the `host` back end confines nothing, and Chromium's own cannot start as root. " +
  "Run as an ordinary user, or choose another sandbox.backend.";

/** `browser_navigate`, `browser_click` and the rest, with a Chromium for each run. Throws if the options are malformed. */
export function browserTools(setup: BrowserSetup): Toolset<Tool> {
  const { workspace, place: _place, sandbox, egress, ...options } = setup;
  checkBrowserOptions(options);
  checkEgressRules(egress);
  const sessions = new Sessions<Surface<Actions>>("browser", async (_, { isReplacement }) => {
    const { BrowserSurface } = await import("./surface.ts");
    return new BrowserSurface(setup, isReplacement);
  });
  const tools = guiTools<Actions>({
    kind: "browser",
    forms: browserForms(options),
    asides: ASIDES,
    screen: options.viewport ?? DEFAULT_VIEWPORT,
    sessions,
    extras: (action) => ({
      ...(OUTWARD.has(action) && { outward: true, destination }),
      ...(action === "navigate" && { needsApproval }),
      ...(action === "download" && workspace.undoing),
    }),
  });
  return {
    secrets: Object.values(options.credentials ?? {}).map(({ value }) => value),
    list(listing) {
      if (!sandbox.confines && process.getuid?.() === 0) listing.warn(UNPROTECTED);
      return tools;
    },
    close: () => sessions.close(),
  };
}

function destination({ on = {} }: Input): string[] {
  return [on.origin, on.sendsTo].filter((origin) => typeof origin === "string");
}

function needsApproval({ on = {} }: Input): string | false {
  return on.isNew === true && "This run has not been allowed to reach that origin.";
}
