import { escapeText } from "../../display/escape.ts";
import { bold, cyan, green, red } from "./style.ts";

/** A unified diff, escaped and coloured. Other text passes through plain. */
export function patchLines(patch: string): string[] {
  return escapeText(patch.replace(/\n$/, ""))
    .split("\n")
    .map((line) => {
      if (/^(diff |--- |\+\+\+ )/.test(line)) return bold(line);
      return line.startsWith("@@")
        ? cyan(line)
        : line.startsWith("+")
          ? green(line)
          : line.startsWith("-")
            ? red(line)
            : line;
    });
}
