import { known } from "../../core/journal/state.ts";
import type { Wait } from "../../core/journal/view.ts";
import { narrowCommands } from "../../policies/standing-commands.ts";
import { describeReach } from "../../policies/standing.ts";
import type { Runtime } from "../runtime.ts";

/**
 * What a standing approval of this wait would cover, in words for a menu. Nothing where none is to be offered: no narrow
 * pattern fits the command, or a guard asks, which a standing approval would not lift.
 */
export async function standingOffer(
  { internals }: Runtime,
  tree: string,
  { id, tool, input, place }: Extract<Wait, { kind: "approval" }>,
): Promise<string | undefined> {
  const { request } = await internals.read(tree, ({ waits }) => known(waits, id));
  if (request.kind === "approval" && request.guards) return undefined;
  const commands = await narrowCommands(input);
  if (!commands) return undefined;
  return commands.length > 0 || place ? describeReach({ tool, commands, when: place }) : `any ${tool} call`;
}
