import { Cell } from "../cell.ts";

/** Whether there is room for two panes. The style sheets have the same figure. */
const query = matchMedia("(min-width: 900px)");

export const isWide = new Cell(query.matches);
query.addEventListener("change", () => isWide.set(query.matches));
