import type {
  ApiKey,
  HeldLabels,
  Mark,
  Session,
  SpendQuery,
  SpendRow,
  StandingApproval,
  Streak,
  Tally,
} from "../../core/records.ts";
import { labelsAfter, SPEND_AMOUNTS } from "../indexing.ts";
import type { Statements } from "./statements.ts";
import { putSubscription } from "./subscriptions.ts";

const EVERY_RUN = "";
const NOBODY = "";
const ADD_SPEND = `INSERT INTO spend (day, agent, model, principal, ${SPEND_AMOUNTS.join(", ")})
  VALUES (?, ?, ?, ?${", ?".repeat(SPEND_AMOUNTS.length)})
  ON CONFLICT DO UPDATE SET ${SPEND_AMOUNTS.map((name) => `${name} = ${name} + excluded.${name}`).join(", ")}`;
const OUTDATED = "tool = ? AND body ->> 'agent' = ? AND body ->> 'principal' IS ? AND body ->> 'definition' <> ?";

/** The tables that span runs: standing approvals, streaks, tallies, spend, labels, keys and sessions. The caller holds the transaction. */
export class Records {
  readonly #sql: Statements;

  constructor(sql: Statements) {
    this.#sql = sql;
  }

  apply(mark: Mark): void {
    switch (mark.type) {
      case "counted":
        for (const counter of mark.counters)
          this.#sql.run(
            "INSERT INTO tallies VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            mark.tool,
            counter,
          );
        return;
      case "spent": {
        const { day, agent, model, principal = NOBODY } = mark.row;
        this.#sql.run(ADD_SPEND, day, agent, model, principal, ...SPEND_AMOUNTS.map((name) => mark.row[name]));
        return;
      }
      case "granted": {
        const { id, tool, run = EVERY_RUN } = mark.approval;
        this.#sql.run("INSERT INTO approvals VALUES (NULL, ?, ?, ?, ?)", id, tool, run, JSON.stringify(mark.approval));
        return;
      }
      case "extended":
        this.#sql.run(
          "INSERT INTO streaks VALUES (?, ?, 1, ?) ON CONFLICT DO UPDATE SET length = length + 1, body = excluded.body",
          mark.streak.id,
          mark.streak.tool,
          JSON.stringify(mark.streak),
        );
        return;
      case "broken":
        this.#sql.run("DELETE FROM streaks WHERE tool = ?", mark.tool);
        if (mark.lapses) this.#sql.run("DELETE FROM approvals WHERE tool = ? AND body ->> 'isEarned'", mark.tool);
        return;
      case "subscribed":
        putSubscription(this.#sql, mark.subscription, undefined);
        return;
      case "labelled": {
        const body = JSON.stringify(labelsAfter(this.labels(mark.principal), mark));
        this.#sql.run("INSERT OR REPLACE INTO labels VALUES (?, ?)", mark.principal, body);
        return;
      }
      case "defined": {
        const { tool, agent, principal = null, definition } = mark.subject;
        for (const table of ["approvals", "streaks"])
          this.#sql.run(`DELETE FROM ${table} WHERE ${OUTDATED}`, tool, agent, principal, definition);
      }
    }
  }

  approvals(query?: { tool: string; run: string }): StandingApproval[] {
    const [where, values] = query ? ["tool = ? AND run IN (?, ?)", [query.tool, query.run, EVERY_RUN]] : ["TRUE", []];
    return this.#sql
      .all<{ body: string }>(`SELECT body FROM approvals WHERE ${where} ORDER BY key`, ...values)
      .map(({ body }): StandingApproval => JSON.parse(body));
  }

  revoke(id: string): boolean {
    return this.#sql.run("DELETE FROM approvals WHERE id = ?", id).changes > 0;
  }

  forgetRun(run: string): void {
    this.#sql.run("DELETE FROM approvals WHERE run = ?", run);
  }

  streaks(least: number): Streak[] {
    return this.#sql
      .all<{ body: string; length: number }>("SELECT body, length FROM streaks WHERE length >= ? ORDER BY id", least)
      .map(({ body, length }): Streak => ({ ...JSON.parse(body), length }));
  }

  redeem({ id, length }: Streak, approval: StandingApproval): boolean {
    const stands = this.#sql.run("DELETE FROM streaks WHERE id = ? AND length >= ?", id, length).changes > 0;
    if (stands) this.apply({ type: "granted", approval });
    return stands;
  }

  spend({ from, to, principal }: SpendQuery): SpendRow[] {
    const sql = "SELECT * FROM spend WHERE day BETWEEN ? AND ? AND principal = coalesce(?, principal) ORDER BY day";
    return this.#sql
      .all<Required<SpendRow>>(sql, from, to, principal ?? null)
      .map(({ principal: payer, ...row }) => ({ ...row, ...(payer !== NOBODY && { principal: payer }) }));
  }

  labels(principal: string): HeldLabels | undefined {
    const [row] = this.#sql.all<{ body: string }>("SELECT body FROM labels WHERE principal = ?", principal);
    return row && JSON.parse(row.body);
  }

  putKey(key: ApiKey, hash?: string): void {
    if (hash === undefined) this.#sql.run("UPDATE keys SET body = ? WHERE id = ?", JSON.stringify(key), key.id);
    else this.#sql.run("INSERT INTO keys VALUES (NULL, ?, ?, ?)", key.id, hash, JSON.stringify(key));
  }

  keys(hash?: string): ApiKey[] {
    const [where, values] = hash === undefined ? ["TRUE", []] : ["hash = ?", [hash]];
    return this.#sql
      .all<{ body: string }>(`SELECT body FROM keys WHERE ${where} ORDER BY key`, ...values)
      .map(({ body }): ApiKey => JSON.parse(body));
  }

  putSession(hash: string, session: Session): void {
    this.#sql.run("DELETE FROM sessions WHERE expiresAt < ?", session.createdAt);
    this.#sql.run(
      "INSERT INTO sessions VALUES (NULL, ?, ?, ?) ON CONFLICT DO UPDATE SET expiresAt = excluded.expiresAt, body = excluded.body",
      hash,
      session.expiresAt,
      JSON.stringify(session),
    );
  }

  session(hash: string): Session | undefined {
    const [row] = this.#sql.all<{ body: string }>("SELECT body FROM sessions WHERE hash = ?", hash);
    return row && JSON.parse(row.body);
  }

  sessions(): (Session & { hash: string })[] {
    return this.#sql
      .all<{ hash: string; body: string }>("SELECT hash, body FROM sessions ORDER BY key")
      .map(({ hash, body }) => ({ ...JSON.parse(body), hash }));
  }

  takeSession(hash: string): Session | undefined {
    const [row] = this.#sql.all<{ body: string }>("DELETE FROM sessions WHERE hash = ? RETURNING body", hash);
    return row && JSON.parse(row.body);
  }

  tallies(tool?: string): Tally[] {
    const [where, values] = tool === undefined ? ["TRUE", []] : ["tool = ?", [tool]];
    return this.#sql
      .all<Tally>(`SELECT tool, counter, count FROM tallies WHERE ${where}`, ...values)
      .map((row) => ({ ...row }));
  }
}
