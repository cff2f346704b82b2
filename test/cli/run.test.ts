import { expect, test } from "vitest";
import type { FakeProvider, FakeScript } from "../../src/testing/fakes/types.ts";
import { type Failure, Project, serve, shop } from "./project.ts";

const PARROT: FakeScript = ({ lastUserText }) => lastUserText;
const modelsOf = (fake: FakeProvider) => fake.requests.map(({ body }) => body.model);

test("piped input is the prompt, or is added to it, after the files", async () => {
  const { project } = await shop(PARROT);
  expect((await project.pipe("from a pipe\n", "run")).stdout).toBe("from a pipe\n");

  project.write("bom.txt", "\uFEFFé");
  project.write("le.txt", Buffer.from("\uFEFF日本", "utf16le"));
  project.write("be.txt", Buffer.from("plain", "utf16le").swap16());
  const { json } = await project.pipe(
    "piped",
    "--json",
    "run",
    "Read",
    "-f",
    "bom.txt",
    "-f",
    "le.txt",
    "-f",
    "be.txt",
  );
  expect(json.text.split("\n\n")).toEqual([
    "Read",
    '<file path="bom.txt">\né\n</file>',
    '<file path="le.txt">\n日本\n</file>',
    '<file path="be.txt">\nplain\n</file>',
    "<stdin>\npiped\n</stdin>",
  ]);
});

test("an open pipe that sends nothing does not hold up a run with a prompt", async () => {
  const { project } = await shop(PARROT);
  const { code, stdout, stderr } = await project.start("run", "Hello").result;
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Hello\n" });
  expect(stderr).toContain("has sent nothing");
});

test.each([
  ["binary", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]), /is binary/],
  ["oversized", "x".repeat(4_000_001), /over the limit of 4 MB/],
  ["missing", undefined, /no such file/],
])("a file that is %s is refused before anything is stored or sent", async (_, content, message) => {
  const { project, fake } = await shop(PARROT);
  if (content) project.write("input", content);
  expect((await project.json<Failure>(2, "run", "Read", "--file", "input")).error.message).toMatch(message);
  expect(fake.requests).toEqual([]);
  expect(project.has(".fairlead")).toBe(false);
});

test("with no config, --model and a key in .env are enough, and later commands remember the model", async () => {
  const project = new Project();
  const fake = await serve(PARROT);
  project.env.OPENAI_BASE_URL = fake.url;
  expect((await project.json<Failure>(2, "run", "Hi")).error.message).toMatch(/No model is set.*fairlead init/);
  expect((await project.json<Failure>(2, "run", "Hi", "-m", "openai/a")).error.message).toContain("OPENAI_API_KEY");

  project.write(".env", "OPENAI_API_KEY=sk-test-12345678\n");
  const first = await project.json(0, "run", "One", "--model", "openai/a");
  await project.json(0, "run", "Two", "--model", "openai/b");
  expect(await project.json(0, "run", "--continue", first.id, "Three")).toMatchObject({ id: first.id, text: "Three" });
  expect(await project.json(0, "run", "--continue", "last words")).toMatchObject({ text: "last words" });
  expect(modelsOf(fake)).toEqual(["a", "b", "a", "b"]);
});

test("a limit stops the run with a report, and resume raises it, on another model", async () => {
  const { project, fake } = await shop([{ calls: [{ tool: "note" }] }, "Done."]);
  const { code, stderr } = await project.run("run", "Go", "--steps", "1");
  expect(code).toBe(4);
  expect(stderr).toMatch(/Finished:\n {2}✓ note\n.*\n {2}fairlead resume run_\w+ --steps N\n/);

  const run = await project.json(0, "resume", "last", "--steps", "2", "--model", "fake/other");
  expect(run).toMatchObject({ status: "done", text: "Done.", usage: { usd: null } });
  expect(modelsOf(fake)).toEqual(["m", "other"]);
});

test("a model that refuses the request fails the run, with the reason", async () => {
  const { project } = await shop([{ faults: [{ status: 403, message: "no credit" }] }]);
  const { code, json, stderr } = await project.run("run", "Go", "--json");
  expect({ code, json }).toMatchObject({ code: 1, json: { status: "failed", cause: "model" } });
  expect(stderr).toContain("no credit");
});

test("the agent, context and principal reach the tool, whose logging stays out of the result", async () => {
  const script: FakeScript = ({ step, results }) => (step === 0 ? { calls: [{ tool: "whoami" }] } : results.join());
  const { project, fake } = await shop(script, { agents: { clerk: { model: "fake/own" } } });
  const flags = ["--agent", "clerk", "--model", "fake/m", "--context", '{"shop":7}', "--principal", "dana"];
  const run = await project.json(0, "run", "Go", ...flags);
  expect(run.agent).toBe("clerk");
  expect(JSON.parse(run.text)).toEqual({ context: { shop: 7 }, principal: { id: "dana" } });
  expect(modelsOf(fake)).toEqual(["m", "m"]);
});

test("a reader that leaves early does not fail the command", async () => {
  const { project } = await shop(["long ".repeat(100_000)]);
  const { child, result } = project.start("run", "Go");
  child.stdin.end();
  child.stdout.destroy();
  const { code, stderr } = await result;
  expect(code).toBe(0);
  expect(stderr).not.toContain("EPIPE");
  expect((await project.json(0, "show", "last")).text).toHaveLength(500_000);
});
