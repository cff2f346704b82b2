import { describe, test } from "vitest";
import { openSqliteStore } from "../../src/stores/sqlite/store.ts";
import { storeContract } from "../../src/testing/contracts/store.ts";
import { Disk } from "../../src/testing/simulator/disk.ts";
import { tempStore } from "../support/runs.ts";

/* oxlint-disable vitest/expect-expect, vitest/valid-title -- the contract's cases name themselves, and assert with node:assert */

describe("SQLite", () => {
  const open = (path = tempStore()) => Promise.all([openSqliteStore(path), openSqliteStore(path)]);
  for (const requirement of storeContract(open)) test(requirement.name, () => requirement.run());
});

describe("the simulator's store", () => {
  const channel = { write: async (change) => change(), later: setImmediate };
  const open = async (disk = new Disk()) => [
    disk.storeFor({ isAlive: true }, channel),
    disk.storeFor({ isAlive: true }, channel),
  ];
  for (const requirement of storeContract(open)) test(requirement.name, () => requirement.run());
});
