import type {
  BrowserMemberName,
  BrowserToolset20260801,
  ComputerMemberName,
  ComputerToolset20260801,
} from "@anthropic-ai/sdk/resources/messages";
import type { JsonObject } from "../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";
import { blocksOf } from "./anthropic-blocks.ts";
import { demand } from "./rules.ts";

const NAMES = new Map<string, string>([
  ["computer_toolset_20260801", "computer"],
  ["browser_toolset_20260801", "browser"],
] satisfies [(ComputerToolset20260801 | BrowserToolset20260801)["type"], string][]);

const SHARED = [
  "screenshot",
  "zoom",
  "left_click",
  "right_click",
  "middle_click",
  "double_click",
  "triple_click",
  "left_click_drag",
  "left_mouse_down",
  "left_mouse_up",
  "mouse_move",
  "scroll",
  "type",
  "key",
  "hold_key",
  "wait",
] as const;
const FOR_TABS: string[] = ["new_tab", "list_tabs", "switch_tab", "close_tab"] satisfies BrowserMemberName[];
const OFF_BY_DEFAULT: string[] = [
  "file_upload",
  "javascript_exec",
  "read_console",
  "read_network",
] satisfies BrowserMemberName[];
const MEMBERS: Record<string, string[]> = {
  computer: [...SHARED, "cursor_position"] satisfies ComputerMemberName[],
  browser: [
    ...([
      ...SHARED,
      "navigate",
      "read_page",
      "get_page_text",
      "find",
      "form_input",
      "scroll_to",
      "hover",
    ] satisfies BrowserMemberName[]),
    ...FOR_TABS,
    ...OFF_BY_DEFAULT,
  ],
};

/** The name that a toolset takes among the tools, or `undefined` for an entry that is none. */
export function checkToolset(entry: JsonObject): string | undefined {
  const { type, configs, cache_control: _, ...others } = entry;
  const name = NAMES.get(textOf(type));
  if (name === undefined) return undefined;
  demand(Object.keys(others).length === 0, `A toolset takes no \`${Object.keys(others)[0]}\`.`);
  for (const member of Object.keys(objectOf(configs)))
    demand(MEMBERS[name]?.includes(member), `The toolset \`${name}\` has no member \`${member}\`.`);
  return name;
}

export function offersMember({ tools, messages }: JsonObject, toolset: string, member: string): boolean {
  const added = objectsOf(messages)
    .flatMap(blocksOf)
    .map(({ tool }) => objectOf(objectOf(tool).definition));
  const entry = [...objectsOf(tools), ...added].findLast(({ type }) => NAMES.get(textOf(type)) === toolset);
  const { enabled = !OFF_BY_DEFAULT.includes(member) } = objectOf(objectOf(entry?.configs)[member]);
  return entry !== undefined && enabled === true && MEMBERS[toolset]?.includes(member) === true;
}

export function checkMemberResults(messages: JsonObject[]): void {
  const blocks = messages.flatMap(blocksOf);
  const uses = new Map(blocks.filter(({ type }) => type === "tool_use").map((use) => [use.id, use]));
  for (const result of blocks.filter(({ type }) => type === "tool_result")) {
    const { toolset_name: toolset, name } = uses.get(result.tool_use_id) ?? {};
    const subject = `The result for \`${textOf(result.tool_use_id)}\``;
    demand(result.toolset_name === toolset, `${subject} must have the \`toolset_name\` of its call.`);
    const content = blocksOf(result);
    const [state, second] = content.filter(({ type }) => type === "browser_state");
    demand(!state || (toolset === "browser" && !result.is_error), `${subject} cannot have a \`browser_state\`.`);
    demand(!second, `${subject} has more than one \`browser_state\`.`);
    demand(
      !toolset || !result.is_error || content.every(({ type }) => type === "text"),
      `${subject} is an error, so it holds only text.`,
    );
    if (toolset === "browser" && !result.is_error && FOR_TABS.includes(textOf(name)))
      demand(state && content.length === 1, `${subject} must be a \`browser_state\` and nothing else.`);
    if (state) checkState(subject, state, name === "new_tab");
  }
}

function checkState(subject: string, { tabs: listed, state_changes: changes }: JsonObject, isNewTab: boolean): void {
  const tabs = objectsOf(listed);
  const ids = new Set(tabs.map((tab) => tab.tab_id));
  const active = tabs.filter((tab) => tab.active === true);
  demand(Array.isArray(listed) && ids.size === tabs.length, `${subject} must list each tab once.`);
  demand(tabs.length === 0 || active.length === 1, `${subject} must have exactly one active tab.`);
  for (const field of tabs.flatMap(({ tab_id, title, url }) => [tab_id, title, url]))
    demand(
      typeof field === "string" && /^[^\p{Cc}\u2028\u2029]{0,4096}$/u.test(field),
      `${subject} has a tab whose id, title or URL is not one line of at most 4,096 characters.`,
    );
  demand(changes === undefined || objectsOf(changes).length > 0, `${subject} has an empty \`state_changes\`.`);
  const opened = objectsOf(changes).filter(({ type }) => type === "tab_opened");
  demand(
    opened.every(({ tab_id }) => ids.has(tab_id)),
    `${subject} opens a tab that it does not list.`,
  );
  demand(
    !isNewTab || (opened.length === 1 && opened[0]?.tab_id === active[0]?.tab_id),
    `${subject} must open one tab, the active one.`,
  );
}
