import { expect, test } from "vitest";
import { REFUND, shop } from "./project.ts";

test("policy check explains a decision, and policy replay shows what a new rule would have done", async () => {
  const { project, fake } = await shop(REFUND, { policy: { allow: ["refund"] } });
  const check = (...flags) => project.run("policy", "check", "refund", '{"order":"1042"}', ...flags);
  expect((await check()).stdout).toMatch(/refund runs\.\n +The rule `refund` allows it/);
  expect((await check("--private", "--untrusted")).stdout).toMatch(/refund asks\.[^]*private data/);
  expect((await project.json(2, "policy", "check", "refund", "{}")).error.message).toContain("Invalid arguments");
  expect(project.has(".fairlead")).toBe(false);

  await project.json(0, "run", "Go");
  const deny = [{ tool: "refund", when: { order: "1042" }, reason: "Disputed." }];
  project.writeShop({ policy: { deny } }, "draft.mts");
  expect((await project.run("policy", "replay", "--config", "draft.mts")).stdout).toMatch(
    /Ran, and now is denied: 1\n.*refund.*1042[^]*Disputed[^]*Of 1 call, 1 would/,
  );
  expect([project.effects, fake.requests.length]).toEqual([["refund 1042"], 2]);
});

test("--mode stays with its run, in the next process", async () => {
  const script = [
    { calls: [{ tool: "propose_plan", input: { plan: "Take a note" } }] },
    { calls: [{ tool: "note" }] },
    "No.",
  ];
  const { project } = await shop(script);
  await project.json(3, "run", "Go", "--mode", "plan-first");
  await project.json(0, "deny", "last");
  expect(project.effects).toEqual([]);
  expect(await project.json(0, "policy", "replay")).toEqual({ calls: 1, changed: [], skipped: [] });
});

test("a run goes on in the folder where it was started, with that folder's .env", async () => {
  const { project, fake } = await shop(REFUND);
  project.writeShop({ model: "${MODEL}", providers: { fake: fake.provider } }, "shared/fairlead.config.mts");
  project.write(".env", "MODEL=fake/m");
  await project.json(3, "run", "Go", "--config", "shared/fairlead.config.mts");
  Object.assign(project, { dir: project.path("shared") });
  expect(await project.json(0, "approve", "last")).toMatchObject({ text: "Result: refunded" });
  Object.assign(project, { dir: project.path("..") });
});
