// How the demo calls the real command, and says what it is doing.
import { join } from "node:path";
import { styleText } from "node:util";

export const bin = join(import.meta.dirname, "../../bin/fairlead.js");

export function say(text: string): void {
  console.log(`\n${styleText("bold", text)}`);
}

export function showCommand(args: string[]): void {
  console.log(styleText("cyan", `\n$ fairlead ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`));
}
