import { paragraph } from "./layout.ts";
import { stderr } from "./output.ts";
import { MARKS } from "./style.ts";

export function warn(message: string): void {
  stderr.print([paragraph(message, `${MARKS.warning} `)]);
}
