import { sliceText } from "../../core/text.ts";

/** Text as a model streams it: in more than one piece, so that a client has to join them. */
export function pieces(text = ""): string[] {
  const middle = Math.ceil(text.length / 2);
  return [sliceText(text, 0, middle), sliceText(text, middle, text.length)].filter((piece) => piece !== "");
}
