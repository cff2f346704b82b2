import type {
  BrowserMemberName,
  BrowserStateBlockParam,
  BrowserStateChange,
} from "@anthropic-ai/sdk/resources/messages";
import type { Json, JsonObject } from "../../core/json.ts";
import { sliceText } from "../../core/text.ts";
import { countOf, objectOf, objectsOf, textOf } from "../fields.ts";

/** Their result is the `browser_state` block and nothing else. */
export const TAB_MEMBERS: string[] = ["new_tab", "list_tabs", "switch_tab", "close_tab"] satisfies BrowserMemberName[];

const MAX_FIELD_LENGTH = 4096;
const BREAKS_A_LINE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu;

/** The block for an output that holds a `BrowserState`, unless the API would refuse it. `id` is the call's. */
export function stateBlock(output: Json | undefined, member: string, id: string): BrowserStateBlockParam | undefined {
  const { tabs: listed, changes } = objectOf(output);
  const tabs = objectsOf(listed).map((tab) => ({
    tab_id: line(tab.id),
    title: line(tab.title),
    url: line(tab.url),
    ...(tab.isActive === true && { active: true }),
  }));
  const active = tabs.filter((tab) => tab.active);
  if (!Array.isArray(listed) || (active.length !== 1 && (tabs.length > 0 || member === "new_tab"))) return undefined;

  const isNew = ({ tab_id }: { tab_id: string }) =>
    objectsOf(changes).some((change) => change.type === "tab-opened" && change.tab === tab_id);
  const state_changes = [
    // The result of `new_tab` names the tab that it opened, and no other.
    ...(member === "new_tab" ? active : tabs.filter(isNew)).map(
      ({ tab_id }) => ({ type: "tab_opened", tab_id }) as const,
    ),
    ...objectsOf(changes).flatMap((change, index) => downloadOf(change, `${id}-${index}`)),
  ];
  return { type: "browser_state", tabs, ...(state_changes.length > 0 && { state_changes }) };
}

function downloadOf({ type, url, path, bytes, reason }: JsonObject, download_id: string): BrowserStateChange[] {
  const download = { download_id, url: line(url) };
  if (type === "download-failed") return [{ type: "download_failed", ...download, error: line(reason) }];
  if (type !== "download") return [];
  // A path that had to be altered might name another file.
  return [
    { type: "download_completed", ...download, ...(line(path) === path && { path }), size_bytes: countOf(bytes) },
  ];
}

/** A page chooses its title and address, and must not be able to spoil every later request with them. */
function line(value: Json | undefined): string {
  return sliceText(textOf(value).toWellFormed().replace(BREAKS_A_LINE, " ").trim(), 0, MAX_FIELD_LENGTH);
}
