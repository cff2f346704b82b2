import { escapeText } from "../../display/escape.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** HTML or XML that is safe as it is. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Markup | string | number | false | undefined | readonly Part[];

/** A template in which all that is not itself markup is text. Characters that XML cannot hold are spelt out. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((fixed, index) => fixed + render(parts[index])).join(""));
}

function render(part: Part): string {
  if (part === false || part === undefined) return "";
  if (part instanceof Markup) return part.text;
  if (typeof part === "object") return part.map(render).join("");
  return escapeText(String(part)).replace(/[&<>"'\uFFFE\uFFFF]/g, (found) => ENTITIES[found] ?? "\uFFFD");
}
