import type { Hindrance } from "../../core/engine.ts";
import type { Database } from "../../stores/postgres/database.ts";

/** A worker takes one tree at a time that has this many, so that those which only stood beside a killer gain no more. */
const SUSPECT = 2;
const MAX_STRIKES = 4;

/** The lock also waits for a wake that is still being committed, whose job may have been dropped as a repeat of this one. */
const STRIKE = `WITH old AS (SELECT key, strikes FROM trees WHERE id = $1 FOR NO KEY UPDATE)
  UPDATE trees SET strikes = old.strikes + (old.strikes < $2)::integer FROM old WHERE trees.key = old.key RETURNING old.strikes`;
const UNSTRIKE = "UPDATE trees SET strikes = strikes - 1 WHERE id = $1 AND strikes > 0";

/** Counts the advances of each tree that began and never ended well, and parks one that keeps killing its worker. */
export class Strikes {
  readonly #database: Database;
  #suspects: Promise<unknown> = Promise.resolve();

  constructor(database: Database) {
    this.#database = database;
  }

  /**
   * The strike is given before `advance`, and taken back unless that rejects or the process dies. Earlier ones stand until
   * the tree rests, since an advance may do nothing: the dead owner's lease has yet to run out, or the workspace is elsewhere.
   */
  async guard(tree: string, advance: (hindrance?: Hindrance) => Promise<void>): Promise<void> {
    const finish = async (strikes: number) => {
      await advance(strikes >= MAX_STRIKES ? parked(strikes) : undefined);
      if (strikes < MAX_STRIKES) await this.#database.query(UNSTRIKE, [tree], "unstrike");
    };
    const strikes = await this.#strike(tree, SUSPECT);
    if (strikes < SUSPECT) return finish(strikes);
    const turn = this.#suspects.then(async () => finish(await this.#strike(tree, MAX_STRIKES)));
    this.#suspects = turn.catch(() => {});
    return turn;
  }

  /** Gives the count before, and adds to it only if that is under `limit`. */
  async #strike(tree: string, limit: number): Promise<number> {
    return (await this.#database.query<{ strikes: number }>(STRIKE, [tree, limit], "strike"))[0]?.strikes ?? 0;
  }
}

function parked(strikes: number): Hindrance {
  const reason = `The run is parked: its worker died or lost it ${strikes} times in a row. Look at its last call, and at the workers' logs. Then resume it, or cancel it.`;
  return { rest: { status: "stopped", cause: "crashes", reason } };
}
