import type { Tool } from "../../core/tool.ts";
import type { DutyOptions, ShellOptions } from "./options.ts";

export function shellTools(_options: ShellOptions): Record<string, Tool> {
  return {};
}

export function dutyTools(_options: DutyOptions): Record<string, Tool> {
  return {};
}
