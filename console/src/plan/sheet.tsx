import { CircleDashed, Hand, ShieldCheck } from "lucide-react";
import { escapeLine, showJson } from "../../../src/display/escape.ts";
import {
  actorOf,
  consentOf,
  costOf,
  isLasting,
  layersOf,
  type PlanSheet,
  riskOf,
  rollbackOf,
  rowsOf,
  type SheetRow,
} from "../../../src/display/plan.ts";
import { type State, StateIcon } from "../run/state.tsx";
import { Badge } from "../ui/marks.tsx";
import { Exact, Sentence } from "../ui/text.tsx";
import { Graph } from "./graph.tsx";

interface Props {
  sheet: PlanSheet;
  /** The plan is, or was, put to a person. */
  isWhole: boolean;
  /** Without it nothing has run, and each step shows who decides on it. */
  stateOf?: (row: SheetRow) => State;
}

function consentState(row: SheetRow, isWhole: boolean): State {
  const words = consentOf(row, isWhole);
  const name = words.charAt(0).toUpperCase() + words.slice(1);
  if (isWhole && row.cover !== undefined && row.effect !== "none") return [ShieldCheck, "info", name];
  return row.action === "ask" ? [Hand, "warn", name] : [CircleDashed, "plain", name];
}

/** A plan as a graph, and then each step in full. */
export function PlanSheetView({ sheet, isWhole, stateOf }: Props) {
  const rows = layersOf(rowsOf(sheet)).flat();
  const markOf = stateOf ?? ((row: SheetRow) => consentState(row, isWhole));
  return (
    <>
      {rows.length > 1 && <Graph rows={rows} stateOf={markOf} />}
      {rows.length > 0 && (
        <ol className="card plan-steps" aria-label="Steps">
          {rows.map((row) => (
            <Step key={row.id} row={row} state={markOf(row)} consent={stateOf && consentOf(row, isWhole)} />
          ))}
        </ol>
      )}
      {sheet.answer !== undefined && (
        <p className="muted small">
          The answer will be{" "}
          <span className="mono">
            <Exact text={sheet.answer} />
          </span>
        </p>
      )}
    </>
  );
}

function Step({ row, state, consent }: { row: SheetRow; state: State; consent: string | undefined }) {
  const rollback = rollbackOf(row);
  return (
    <li>
      <div className="spread wrap">
        <span>
          <strong>{escapeLine(row.id)}</strong> {row.title && <span className="muted">{escapeLine(row.title)}</span>}
        </span>
        <Badge tone={state[1]}>
          <StateIcon state={state} isNamed={false} />
          {state[2]}
        </Badge>
      </div>
      <p className="mono call-of">
        <strong>{escapeLine(actorOf(row))}</strong> {showJson("tool" in row ? row.input : row.task)}
      </p>
      <ul className="stakes muted small">
        {row.needs.length > 0 && <li>after {escapeLine(row.needs.join(", "))}</li>}
        <li>{riskOf(row)}</li>
        <li>{costOf(row)}</li>
        {rollback && <li className={isLasting(row) ? "bad" : undefined}>{escapeLine(rollback)}</li>}
        {consent && <li>{consent}</li>}
      </ul>
      {row.reason && !consent && (
        <p className="muted small">
          <Sentence text={row.reason} />
        </p>
      )}
    </li>
  );
}
