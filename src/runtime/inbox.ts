import type { Principal } from "../core/journal/events.ts";
import { UNKNOWN_ADVICE } from "../core/journal/finish.ts";
import { agentsDownTo, type CallState, known, type TreeState } from "../core/journal/state.ts";
import type { CallSummary, Run, Wait } from "../core/journal/view.ts";
import type { JsonObject } from "../core/json.ts";
import type { Label } from "../core/labels.ts";
import type { Store, TreeQuery } from "../core/store.ts";
import { shorten } from "../core/text.ts";
import { narrowCommands } from "../policies/standing-commands.ts";
import { describeReach } from "../policies/standing.ts";
import { Memo } from "./trees/memo.ts";
import type { Trees } from "./trees/trees.ts";

const MAX_SAID_LENGTH = 2000;

interface Circumstances {
  /** The agents from the root down to the one that asked. */
  origin: string[];
  /** The calls that it was made inside, outermost first: a script, a child agent's tool. */
  parents: { id: string; tool: string }[];
  /** What its proposer had read. */
  labels: Label[];
  /** What the model last said before it asked, cut to 2,000 characters. */
  said?: string;
  /** As the model was shown it. */
  tool?: { description: string; inputSchema: JsonObject };
}

/** Something that a person has to decide. */
export type Decision = Circumstances & {
  /** The wait's, or the call's. */
  id: string;
  run: { id: string; title: string; agent: string; principal?: Principal };
  /** When the wait opened, or the write started, as an ISO 8601 time. */
  since: string;
} & (
    | {
        kind: "approval";
        wait: Extract<Wait, { kind: "approval" }>;
        /** What a standing approval would cover, in the words of rules. Absent if it needs a pattern, or a guard asked. */
        covers?: string;
      }
    | { kind: "question"; wait: Extract<Wait, { kind: "question" }> }
    /** `reason` says why the outcome is unknown. */
    | { kind: "unsettled"; call: CallSummary; reason: string }
  );

export type InboxQuery = Pick<TreeQuery, "agent" | "principal" | "before"> & { limit: number };

/** The open approvals and questions, and the unsettled writes, of a whole store. */
export class Inbox {
  readonly #store: Store;
  readonly #memo: Memo<Decision[]>;

  constructor(store: Store, trees: Trees) {
    this.#store = store;
    this.#memo = new Memo(trees, async (journal) => decisionsIn(journal.state, await trees.view(journal)));
  }

  /** Those of `limit` runs, the newest run first. `next` is present only if there are more. */
  async page({ limit, before, ...filters }: InboxQuery): Promise<{ items: Decision[]; next?: string }> {
    const runs: Decision[][] = [];
    // The store cannot tell a write in flight from one that is unsettled, so a tree may turn out to have nothing.
    for (let from = before; ;) {
      const trees = await this.#store.list({ ...filters, mayNeedPerson: true, before: from, limit: limit + 1 });
      for (const tree of trees) {
        // A journal that cannot be read must not hide the others. The list of runs reports it.
        const decisions = await this.#memo.of(tree).catch(() => []);
        if (decisions.length === 0) continue;
        if (runs.length === limit) return { items: runs.flat(), next: runs.at(-1)?.[0]?.run.id };
        runs.push(decisions);
      }
      if (trees.length <= limit) return { items: runs.flat() };
      from = trees.at(-1)?.id;
    }
  }
}

async function decisionsIn(state: TreeState, view: Run): Promise<Decision[]> {
  const run = { id: view.id, title: view.title, agent: view.agent, principal: view.principal };
  const unsettled = view.unsettled.map((summary): Decision => {
    const call = known(state.calls, summary.id);
    const since = new Date(call.startedAt ?? state.updatedAt).toISOString();
    return {
      kind: "unsettled",
      id: call.id,
      run,
      since,
      ...circumstancesOf(call),
      call: summary,
      reason: whyUnknown(call),
    };
  });
  const waits = view.waits.map(async (wait): Promise<Decision[]> => {
    const { call, request, openedAt } = known(state.waits, wait.id);
    if (!call || wait.kind === "timer" || wait.kind === "caller") return [];
    const common = { id: wait.id, run, since: new Date(openedAt).toISOString(), ...circumstancesOf(call) };
    // The call that has a question is one of the things that it was asked inside.
    if (wait.kind === "question") return [{ kind: "question", ...common, parents: chainTo(call), wait }];
    const isGuarded = request.kind === "approval" && request.guards !== undefined;
    const commands = isGuarded ? undefined : await narrowCommands(wait.input);
    const covers = commands && describeReach({ tool: wait.tool, commands, when: wait.place });
    return [{ kind: "approval", ...common, wait, covers }];
  });
  return [...(await Promise.all(waits)).flat(), ...unsettled];
}

function circumstancesOf(call: CallState): Circumstances {
  const shown = call.run.tools.find(({ name }) => name === call.tool);
  return structuredClone({
    origin: agentsDownTo(call.run),
    parents: chainTo(call).slice(0, -1),
    labels: [...call.labels],
    said: call.said ? shorten(call.said, MAX_SAID_LENGTH) : undefined,
    tool: shown && { description: shown.description, inputSchema: shown.inputSchema },
  });
}

function chainTo(call: CallState | undefined): Circumstances["parents"] {
  return call ? [...chainTo(call.parent ?? call.run.parent), { id: call.id, tool: call.tool }] : [];
}

/** Without the advice that is meant for the model. */
function whyUnknown({ outcome, attempt }: CallState): string {
  if (outcome?.status === "unknown") return outcome.message.replace(UNKNOWN_ADVICE, "").trim();
  return attempt?.failure?.message ?? "It started and never reported back. It may have taken effect.";
}
