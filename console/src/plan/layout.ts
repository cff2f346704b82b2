import { layersOf } from "../../../src/display/plan.ts";

type Step = { id: string; needs: readonly string[] };

/** A step, or a gap that the edges from that step pass through. `x` and `width` are shares of the graph's width. */
export interface Slot {
  id: string;
  isStep: boolean;
  x: number;
  width: number;
  /** The slots in the row above that lead to it. */
  from: Slot[];
}

const GAP_WEIGHT = 0.2;
/** Columns are no wider than if there were so many. */
const MIN_COLUMNS = 3;

/** Rows of slots, top to bottom. A wide layer takes several rows, and no edge passes behind a step. */
export function layOut(steps: readonly Step[], perRow: number): Slot[][] {
  const groups = layersOf(steps).flatMap((layer) => {
    const size = Math.ceil(layer.length / Math.ceil(layer.length / perRow));
    return layer.flatMap((_, index) => (index % size === 0 ? [layer.slice(index, index + size)] : []));
  });
  const rows: Slot[][] = [];
  for (const [index, group] of groups.entries()) {
    const above = rows.at(-1) ?? [];
    const wanted = new Set(groups.slice(index + 1).flatMap((later) => later.flatMap(({ needs }) => needs)));
    const slots = [
      ...group.map(({ id, needs }) => ({ id, isStep: true, from: above.filter((slot) => needs.includes(slot.id)) })),
      ...above.filter(({ id }) => wanted.has(id)).map((slot) => ({ id: slot.id, isStep: false, from: [slot] })),
    ].toSorted((a, b) => middleOf(a.from) - middleOf(b.from));
    const weights = slots.map(({ isStep }): number => (isStep ? 1 : GAP_WEIGHT));
    const total = weights.reduce((sum, weight) => sum + weight);
    const span = Math.max(total, MIN_COLUMNS);
    let left = (span - total) / 2;
    rows.push(
      slots.map((slot, place) => {
        const weight = weights[place] ?? 0;
        left += weight;
        return { ...slot, x: (left - weight / 2) / span, width: weight / span };
      }),
    );
  }
  return rows;
}

function middleOf(slots: Slot[]): number {
  return slots.length === 0 ? 0.5 : slots.reduce((sum, { x }) => sum + x, 0) / slots.length;
}
