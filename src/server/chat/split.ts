import { sliceText } from "../../core/text.ts";

/** Pieces of at most `length`, which end at a paragraph, a line or a word if one is near. Blank ones are left out. */
export function split(text: string, length: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length;) {
    const room = sliceText(text, start, start + length);
    const breaks = start + room.length < text.length ? ["\n\n", "\n", " "] : [];
    const near = breaks
      .map((each) => room.lastIndexOf(each) + each.length)
      .find((end) => end > Math.max(2, length / 2));
    const piece = room.slice(0, near);
    pieces.push(piece);
    start += piece.length;
  }
  return pieces.filter((piece) => piece.trim() !== "");
}
