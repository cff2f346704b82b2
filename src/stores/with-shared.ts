import type { Shared } from "../core/shared.ts";
import { isPostgresUrl, readAddress } from "./postgres/address.ts";

const PATIENCE_MS = 10_000;

/** Lends what a cluster shares to a process that runs nothing. A store that is not Postgres shares nothing, and is not opened. */
export async function withShared<T>(
  store: string | undefined,
  work: (shared: Shared | undefined) => Promise<T>,
): Promise<T> {
  if (store === undefined || !isPostgresUrl(store)) return work(undefined);
  const [{ Database }, { migrate }, { postgresShared }] = await Promise.all([
    import("./postgres/database.ts"),
    import("./postgres/migrations.ts"),
    import("./postgres/shared.ts"),
  ]);
  const database = await Database.open(readAddress(store));
  try {
    await migrate(database);
    database.bePatient(PATIENCE_MS);
    return await work(postgresShared(database));
  } finally {
    await database.close();
  }
}
