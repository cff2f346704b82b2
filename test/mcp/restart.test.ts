// Each step here is a process of its own.
import { expect, test } from "vitest";
import { Project, serve } from "../cli/project.ts";
import { httpOffice, isAlive, sloppy, stdioOffice } from "./support.ts";

async function project(server: object, tool: string, input = {}, times = 1) {
  const made = new Project();
  const fake = await serve(({ step, results }) =>
    step < times ? { calls: [{ tool: `s__${tool}`, input }] } : results.join(),
  );
  const settings = { model: "fake/m", providers: { fake: fake.provider }, policy: { default: "allow" } };
  made.write("fairlead.json", { ...settings, mcpServers: { s: server } });
  return made;
}

test("a question is answered after both the command and the server have ended", async () => {
  const office = stdioOffice();
  const cli = await project(office.options, "book", { trip: "Rome" });
  const { waits } = await cli.json(3, "run", "go");
  expect(await cli.json(0, "answer", waits[0].id, '{"seat":"9F"}')).toMatchObject({ text: "Rome: 9F", unsettled: [] });
  expect(office.entries("booked")).toMatchObject([{ seat: "9F", state: "held: é" }]);
});

test("a write that an older server held open ends as unknown, and is not sent again", async () => {
  const office = stdioOffice("older");
  const cli = await project(office.options, "book", { trip: "Rome" });
  const { waits } = await cli.json(3, "run", "go");
  expect(await cli.json(0, "answer", waits[0].id, '{"seat":"9F"}')).toMatchObject({
    text: expect.stringContaining("may have taken effect"),
    unsettled: [{ tool: "s__book" }],
  });
  expect(office.entries("asked")).toHaveLength(1);
});

test("the answer that a lost write never got goes, once, to the same call when a person lets it be repeated", async () => {
  const office = stdioOffice("older");
  const cli = await project(office.options, "book", { trip: "Rome" }, 3);
  const { waits } = await cli.json(3, "run", "go");
  const [repeat] = (await cli.json(3, "answer", waits[0].id, '{"seat":"9F"}')).waits;
  expect([repeat.kind, office.entries("booked")]).toEqual(["approval", []]);
  const [third] = (await cli.json(3, "approve", repeat.id)).waits;
  expect(office.entries("booked")).toMatchObject([{ seat: "9F" }]);
  expect((await cli.json(3, "approve", third.id)).waits).toMatchObject([{ kind: "question" }]);
});

test("a task outlives a SIGKILL, and is started once", async () => {
  const office = await httpOffice();
  const cli = await project(office.options, "export");
  const { child, result } = cli.start("run", "go");
  await expect.poll(() => office.requests.some(({ method }) => method === "tasks/get"), { timeout: 30_000 }).toBe(true);
  child.kill("SIGKILL");
  await result;
  office.add({ type: "finish" });
  expect(await cli.json(0, "resume", "last")).toMatchObject({ text: '{"rows":3}', unsettled: [] });
  expect(office.entries("task")).toHaveLength(1);
});

test("F25: a stubborn server and its child do not outlive a SIGKILL", async () => {
  const fixture = sloppy({ stubborn: true });
  const { child } = (await project(fixture.options, "say", { wedge: true })).start("run", "go");
  const alive = () => fixture.entries("start").filter(({ pid }) => isAlive(pid));
  await expect.poll(alive, { timeout: 30_000 }).toHaveLength(2);
  child.kill("SIGKILL");
  await expect.poll(alive, { timeout: 20_000 }).toEqual([]);
});
