import { escapeLine } from "../../../src/display/escape.ts";
import type { SheetRow } from "../../../src/display/plan.ts";
import { type State, StateIcon } from "../run/state.tsx";
import { isWide } from "../ui/width.ts";
import { layOut } from "./layout.ts";

const NODE_PX = 48;
const GAP_PX = 34;
const topOf = (row: number) => row * (NODE_PX + GAP_PX);

/** A picture of what waits for what. The list of steps beside it says the same in words. */
export function Graph({ rows, stateOf }: { rows: SheetRow[]; stateOf: (row: SheetRow) => State }) {
  const layout = layOut(rows, isWide.use() ? 4 : 3);
  const slots = layout.flatMap((row, index) => row.map((slot) => ({ ...slot, top: topOf(index) })));
  const height = topOf(layout.length) - GAP_PX;
  return (
    <div className="graph" style={{ height }} role="img" aria-label="The order of the steps, which are listed below">
      <svg className="edges" viewBox={`0 0 1000 ${height}`} preserveAspectRatio="none">
        {slots.flatMap(({ id, isStep, x, top, from }) =>
          from.map((source) => {
            const [start, end, middle] = [1000 * source.x, 1000 * x, top - GAP_PX / 2];
            const curve = `M${start} ${top - GAP_PX}C${start} ${middle} ${end} ${middle} ${end} ${top}`;
            return <path key={`${top} ${id} ${source.id}`} d={isStep ? curve : `${curve}v${NODE_PX}`} />;
          }),
        )}
      </svg>
      {slots.map(({ id, isStep, x, width, top, from }) => {
        const row = isStep && rows.find((each) => each.id === id);
        if (!row) return null;
        const state = stateOf(row);
        const place = { top, height: NODE_PX, left: `${100 * x}%`, width: `calc(${100 * width}% - 8px)` };
        return (
          <div
            key={id}
            className={`node ${state[1]}${from.length > 0 ? " led" : ""}`}
            style={place}
            title={`${id}: ${state[2]}`}
          >
            <strong className="clip">{escapeLine(id)}</strong>
            <span className="line">
              <StateIcon state={state} />
              <span className="clip muted small">{escapeLine("tool" in row ? row.tool : row.agent)}</span>
            </span>
          </div>
        );
      })}
    </div>
  );
}
