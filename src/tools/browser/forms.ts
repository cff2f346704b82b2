import type { BrowserActions } from "../../core/gui.ts";
import { type ActionForm, commonForms, flag, REF, text } from "../gui/actions.ts";
import type { BrowserOptions } from "./options.ts";

const OFFSET = { type: "integer", minimum: 0 };

/** No provider's own tool has an action for saving downloads. */
export interface Actions extends BrowserActions {
  download: object;
}

export const ASIDES = {
  expect: {
    type: "object",
    description: "What must come to hold for this to count as having worked. `url` and `title` match a part.",
    properties: {
      text: { type: "string", minLength: 1 },
      noText: { type: "string", minLength: 1 },
      url: { type: "string" },
      title: { type: "string" },
      element: {
        type: "object",
        properties: { role: { type: "string" }, name: { type: "string" } },
        required: ["role"],
        additionalProperties: false,
      },
    },
    additionalProperties: false,
  },
  tab: text("The tab to act in, if not the active one.", 40),
};

export function browserForms({ credentials = {} }: BrowserOptions): Record<keyof Actions, ActionForm> {
  const common = commonForms({ hasRefs: true });
  const listed = Object.entries(credentials).map(([name, { origin }]) => `\`${name}\` (${new URL(origin).origin})`);
  const withCredentials = {
    ...common.type,
    description: `${common.type.description} You cannot see credentials, but can have one typed at its own origin: ${listed.join(", ")}.`,
    properties: { ...common.type.properties, credential: text("A credential's name, in place of `text`.", 200) },
  };
  return {
    navigate: {
      description: "Open a web page, and get a snapshot of it. An origin that is not yet allowed needs approval.",
      properties: { url: text("An address, or `back`, `forward` or `reload`.", 8000) },
      required: ["url"],
      effect: "write",
    },
    snapshot: {
      description: "Get the page's accessibility tree, frames included, with the refs that other actions take.",
      properties: {
        ref: text("Only this element and what is under it, with long text in full.", 40),
        query: text("Only the lines that have these words, with what is around them.", 500),
        interactiveOnly: flag("Only links, buttons and fields."),
        depth: { type: "integer", minimum: 1 },
        offset: { ...OFFSET, description: "How many lines to skip." },
      },
      effect: "read",
    },
    text: {
      description: "Read the page's visible text, frames included.",
      properties: { offset: { ...OFFSET, description: "How many characters to skip." } },
      effect: "read",
    },
    ...common,
    type: listed.length > 0 ? withCredentials : common.type,
    fill: {
      description:
        "Set a field: text, a number, a date or a time in the field's `format`, true or false for a checkbox, or the options of a list.",
      properties: {
        ref: REF,
        value: {
          anyOf: [
            { type: "string", maxLength: 100_000 },
            { type: "number" },
            { type: "boolean" },
            { type: "array", items: { type: "string" } },
          ],
        },
      },
      required: ["ref", "value"],
      effect: "write",
    },
    tabs: {
      description: "List the tabs, open a new one, or switch to or close the one named in `tab`.",
      properties: { action: { type: "string", enum: ["list", "new", "switch", "close"] } },
      required: ["action"],
      effect: "local",
    },
    dialog: {
      description: "Accept or dismiss the open alert, confirm or prompt.",
      properties: { accept: { type: "boolean" }, text: text("The answer to a prompt.") },
      required: ["accept"],
      effect: "write",
    },
    download: {
      description: "Save the downloads that are waiting into the workspace.",
      properties: {},
      effect: "local",
    },
    upload: {
      description: "Give files of the workspace to a file field, or to the button that opens a file chooser.",
      properties: { ref: REF, paths: { type: "array", items: { type: "string" }, minItems: 1, maxItems: 20 } },
      required: ["ref", "paths"],
      effect: "write",
    },
  };
}
