import type { Command } from "commander";
import { examples, type Lazy } from "./parts.ts";

export function addStore(program: Command, lazy: Lazy): void {
  const store = program
    .command("store")
    .summary("move the store to Postgres")
    .description("Move a SQLite store to Postgres, or go back to it.");
  store
    .command("copy")
    .summary("copy a SQLite store to Postgres")
    .description(
      "Copy every run and record to an empty Postgres store, all or nothing, and seal the SQLite file so that no write is made twice. Stop whatever uses the file first.",
    )
    .option("--from <file>", "the SQLite file (default: the config's, or .fairlead/fairlead.db)")
    .option("--to <url>", "the postgres:// URL (default: the config's `store`)")
    .addHelpText("after", examples("fairlead store copy", "fairlead store copy --to postgres://fairlead@db/fairlead"))
    .action(lazy(async () => (await import("../commands/store-copy.ts")).storeCopy));
  store
    .command("unseal")
    .summary("use a copied SQLite store again")
    .description(
      "Let a SQLite store that was copied be used again. Stop every process on the Postgres store first. The file knows nothing of what was done there, so a write may be made again.",
    )
    .option("--from <file>", "the SQLite file (default: the config's, or .fairlead/fairlead.db)")
    .action(lazy(async () => (await import("../commands/store-copy.ts")).storeUnseal));
  store.helpCommand(false);
}
