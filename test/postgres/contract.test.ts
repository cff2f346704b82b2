import { afterAll, beforeAll, describe, onTestFinished, test } from "vitest";
import { pgBossEngine } from "../../src/engines/pg-boss/engine.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { openPostgresStore } from "../../src/stores/postgres/store.ts";
import { engineContract } from "../../src/testing/contracts/engine.ts";
import { storeContract } from "../../src/testing/contracts/store.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";

/* oxlint-disable vitest/expect-expect, vitest/valid-title -- the contract's cases name themselves, and assert with node:assert */

describe.runIf(hasPostgres)("Postgres", () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres({ fsync: "off" })));
  afterAll(() => postgres.close());

  describe("the store", () => {
    // The two open an empty schema at once, so every case also races the migration.
    const open = (url = postgres.newStore()) => Promise.all([openPostgresStore(url), openPostgresStore(url)]);
    for (const requirement of storeContract(open)) test(requirement.name, () => requirement.run());
  });

  describe("the pg-boss engine", () => {
    async function create() {
      const store = await openPostgresStore(postgres.newStore());
      onTestFinished(() => store.close());
      return pgBossEngine(store, systemClock, () => []);
    }
    for (const requirement of engineContract(create)) test(requirement.name, () => requirement.run());
  });
});
