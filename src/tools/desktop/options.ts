import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { Size } from "../../core/gui.ts";
import { isRecord } from "../../core/json.ts";

export interface DesktopOptions {
  /** The application and its arguments. It starts at the workspace root, and must stay in the foreground. */
  command: readonly string[];
  /** What rules and standing approvals know it by. The program's name by default. */
  name?: string;
  /** 1280 by 800 by default. */
  screen?: Size;
  /** Variables for the application, beside the sandbox's own. */
  env?: Readonly<Record<string, string>>;
}

export const DEFAULT_SCREEN: Size = { width: 1280, height: 800 };

const SIDE = { least: 200, most: 4096 };
/** They would lead the application to another display. */
const RESERVED = new Set(["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY"]);

export function checkDesktopOptions(options: DesktopOptions): void {
  rejectUnknownOptions("`desktop`", options, ["command", "name", "screen", "env"]);
  if (options.screen !== undefined) rejectUnknownOptions("`desktop.screen`", options.screen, ["width", "height"]);
  const problem = problemWith(options);
  if (problem) throw new FairleadError("usage", problem);
}

function problemWith({ command, name, screen = DEFAULT_SCREEN, env = {} }: DesktopOptions): string | undefined {
  if (!Array.isArray(command) || !command[0] || !command.every(isWord))
    return '`desktop.command` must list the application and its arguments, as in ["l3afpad", "notes.txt"].';
  if (name !== undefined && !(isWord(name) && name)) return "`desktop.name` must be text, and not empty.";
  if (![screen.width, screen.height].every((side) => Number.isInteger(side) && side >= SIDE.least && side <= SIDE.most))
    return `\`desktop.screen\` needs a \`width\` and a \`height\`, each a whole number from ${SIDE.least} to ${SIDE.most}.`;
  if (!isRecord(env)) return "`desktop.env` must be an object of variables.";
  const malformed = Object.entries(env).find(([key, value]) => !/^(?!\d)\w+$/.test(key) || !isWord(value));
  if (malformed)
    return `\`desktop.env\` cannot set ${JSON.stringify(malformed[0])}. A name is letters, digits and _, and a value is text with no NUL.`;
  const reserved = Object.keys(env).find((key) => RESERVED.has(key));
  return reserved && `\`desktop.env\` cannot set ${reserved}, since the desktop has a display of its own. Remove it.`;
}

function isWord(value: unknown): boolean {
  return typeof value === "string" && !value.includes("\0");
}
