import { userInfo } from "node:os";
import { expect, test } from "vitest";
import type { JournalEvent } from "../../src/index.ts";
import { fakeAnthropic } from "../../src/testing/fakes/anthropic.ts";
import { fakeOpenAiChat } from "../../src/testing/fakes/openai-chat.ts";
import type { FakeScript } from "../../src/testing/fakes/types.ts";
import { expectGone, type Failure, Project, referenceServer, serve, shop } from "./project.ts";

test.each([
  ["Anthropic Messages", fakeAnthropic],
  ["Chat Completions", fakeOpenAiChat],
])("on %s, reads run, a write waits, and a new process finishes the job", async (_, start) => {
  const project = new Project();
  project.write("data/numbers.txt", "19 23");
  const script: FakeScript = ({ step, results }) => {
    const read = { tool: "files__read_text_file", input: { path: project.path("data/numbers.txt") } };
    if (step === 0) return { reasoning: "Look first.", calls: [read] };
    const [a, b] = results.join().match(/\d+/g)?.map(Number) ?? [];
    if (step === 1) return { calls: [{ tool: "demo__get-sum", input: { a, b } }] };
    const input = { path: project.path("data/sum.txt"), content: results.join() };
    return step === 2 ? { calls: [{ tool: "files__write_file", input }] } : "The sum is saved.";
  };
  const fake = await serve(script, start);
  project.write("fairlead.json", {
    model: "fake/m",
    providers: { fake: fake.provider },
    mcpServers: {
      files: { ...referenceServer("filesystem", "data"), trusted: true },
      demo: referenceServer("everything"),
    },
    policy: { allow: ["demo__get-sum"] },
  });

  const first = await project.run("run", "Add", "the numbers");
  expect(first, first.stderr).toMatchObject({ code: 3, stdout: "" });
  expect(project.has("data/sum.txt")).toBe(false);
  await expectGone(project.read("filesystem.pid"));
  await expectGone(project.read("everything.pid"));

  const [, ...approve] = /fairlead approve \S+/.exec(first.stderr)![0].split(" ");
  const second = await project.run(...approve);
  expect(second, second.stderr).toMatchObject({ code: 0, stdout: "The sum is saved.\n" });
  expect(project.read("data/sum.txt")).toContain("42");

  const events = await project.json<JournalEvent[]>(0, "show", "last", "--events");
  expect(events.find(({ type }) => type === "wait.answered")).toMatchObject({ by: userInfo().username });
  expect(fake.requests).toHaveLength(4);
  expect((await project.run("show", "last", "--request")).stdout).toBe(fake.requests[3]!.text);
});

test("F19: of two approvals at once, one runs the call and the other is told that it is decided", async () => {
  const { project } = await shop([{ calls: [{ tool: "note" }, { tool: "refund", input: { order: "7" } }] }, "Done."]);
  const { waits } = await project.json(3, "run", "Go");

  const results = await Promise.all([1, 2].map(() => project.run<Failure>("approve", waits[0].id, "--json")));
  const [winner, loser] = results.toSorted((a, b) => a.code! - b.code!);
  expect(winner!.json).toMatchObject({ status: "done", text: "Done." });
  expect([winner!.code, loser!.code]).toEqual([0, 2]);
  expect(loser!.json.error).toEqual({ code: "conflict", message: expect.stringContaining("already decided") });
  expect(project.effects).toEqual(["note", "refund 7"]);
});
