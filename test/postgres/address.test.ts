import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { locateStore } from "../../src/config/places.ts";
import { createRuntime } from "../../src/index.ts";
import { namesStore, passwordsIn, readAddress, withoutLogins } from "../../src/stores/postgres/address.ts";
import { Project } from "../cli/project.ts";
import { tempFolder } from "../support/runs.ts";

test("no password is in the name of a store, or in the error for a URL that cannot be read", async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1, unit: "grapheme" }), (password) => {
      const url = `postgres://app:${encodeURIComponent(password)}@db:5432/main`;
      expect([readAddress(url).name, passwordsIn(url).includes(password)]).toEqual(["postgres://db:5432/main", true]);
    }),
    { seed: 13 },
  );
  for (const password of ["12#secret", "se/cret", "1/secret", "1?secret"])
    expect(() => readAddress(`postgres://app:${password}@db/main`)).toThrow("percent-encoded");
});

test("a login is taken out of a message, and the URL's pattern is left in", () => {
  const pattern = "Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE";
  expect([pattern, "at postgres://app:se/cret@db/main"].map(withoutLogins)).toEqual([pattern, "at postgres://db/main"]);
});

test.each([
  "postgres:/app:secret@db/main",
  " postgres://app:secret@db/main",
  "postgresql+psycopg://app:secret@db/main",
  "jdbc:postgresql://db/main?password=secret",
  "mysql://app:secret@db/main",
  "user=app password=secret dbname=main",
  "Server=db;Password=secret",
])("%s is not taken for a file's path, and is not quoted", async (store) => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, "fairlead.json"), JSON.stringify({ store }));
  for (const open of [() => locateStore({ cwd }), () => createRuntime({ store })])
    await expect(open()).rejects.toThrow(/^(?!.*secret).*a postgres:\/\/ URL/);
});

test("a path that is only like a URL is a path", () => {
  const paths = ["postgres.db", "postgres/runs.db", "C://data/runs.db", "data/host=a/runs.db", ":memory:"];
  expect(paths.filter(namesStore)).toEqual(paths);
});

test("a worker with no pool is refused before it connects", async () => {
  const project = new Project();
  project.write("fairlead.json", JSON.stringify({ store: "postgres:///main?host=/nowhere" }));
  expect(await project.start("worker", "--pool", "").result).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs a pool"),
  });
});
