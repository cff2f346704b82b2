import { expect, test } from "vitest";
import { inRepository, Project, serve } from "../cli/project.ts";
import { canConfine } from "../shell/support.ts";
import { calls, tempFolder } from "../support/runs.ts";

const HELPDESK = { command: process.execPath, args: [inRepository("test/provenance/helpdesk.ts")] };
const REPLY = ["desk__mail", { to: "ada@one.example", body: "It left on Monday." }];

/** The config that `init` writes, with the help desk pasted in and marked by a second `init`. */
async function initialised(starter, turns) {
  const project = new Project();
  const fake = await serve([...turns.map((turn) => calls(turn)), "Done"]);
  // The sandbox refuses a workspace that is the home folder.
  project.env.HOME = tempFolder();
  project.env.OLLAMA_HOST = fake.provider.baseUrl;
  await project.json(0, "init", "--yes", "--starter", starter, "--model", "ollama/m");
  const pasted = project.read("fairlead.json").replace(/\/\/ "NAME".*/, `"desk": ${JSON.stringify(HELPDESK)}`);
  project.write("fairlead.json", pasted);
  expect(await project.json(0, "init", "--trust", "--private")).toMatchObject({ trusted: ["desk"], private: ["desk"] });
  return project;
}

/** Runs to the end, approving whatever asks, and gives the prompts. */
async function promptsOf(project) {
  const prompts = [];
  let run = (await project.run("run", "go", "--json")).json;
  for (; run.status === "waiting"; run = (await project.run("approve", run.waits[0].id, "--json")).json)
    prompts.push(run.waits[0]);
  expect([run.status, run.reason]).toEqual(["done", undefined]);
  return prompts;
}

test.skipIf(!canConfine)(
  "fixing code for a ticket asks zero times, and a person can see and clear its labels",
  async () => {
    const project = await initialised("code", [
      ["desk__ticket", {}],
      ["shell", { command: "sh check.sh" }],
      ["read_file", { path: "check.sh" }],
      ["edit_file", { path: "check.sh", oldText: "= 5", newText: "= 4" }],
      ["shell", { command: "sh check.sh && touch passed" }],
    ]);
    project.write("check.sh", "test $((2 + 2)) = 5\n");
    expect([await promptsOf(project), project.has("passed")]).toEqual([[], true]);

    const labels = { private: ["desk__ticket"], untrusted: ["desk__ticket"] };
    const [workspace, file] = [
      { path: project.dir, since: expect.any(String), ...labels },
      { path: project.path("check.sh"), ...labels },
    ];
    expect((await project.run("labels")).stdout).toMatch(
      /^\. \(all that has changed[^]*\ncheck\.sh\n {2}private: desk__ticket/,
    );
    expect(await project.run("labels", "clear", "check.sh", "--json")).toMatchObject({
      json: [file],
      stderr: expect.stringContaining("The folder . has labels"),
    });
    expect((await project.run("labels", "clear")).code).toBe(2);
    expect(await project.json(0, "labels", "clear", "--all")).toEqual([workspace]);
    expect(await project.json(0, "labels")).toEqual([]);
  },
  120_000,
);

test("answering a ticket's author asks once, and says why", async () => {
  const project = await initialised("blank", [["desk__ticket", {}], ["desk__order", {}], REPLY]);
  expect(await promptsOf(project)).toMatchObject([
    {
      tool: "desk__mail",
      reason: expect.stringMatching(/private data from `desk__ticket`, `desk__order`, and untrusted/),
    },
  ]);
  expect(project.read("sent.log")).toBe("ada@one.example\n");
}, 120_000);

test("a reader in the config runs on the top-level model, and lifts the guard", async () => {
  const project = new Project();
  const fake = await serve(({ step, lastUserText }) =>
    lastUserText.includes("where is my order")
      ? '{"late":true}'
      : ([calls("is_late"), calls("desk__order"), calls(REPLY)][step] ?? "Done"),
  );
  const output = { type: "object", properties: { late: { type: "boolean" } } };
  project.write("fairlead.json", {
    model: "fake/m",
    providers: { fake: fake.provider },
    mcpServers: { desk: { ...HELPDESK, trusted: true, private: true } },
    tools: { desk__order: { untrusted: false } },
    readers: {
      is_late: { source: "desk__ticket", inputSchema: { type: "object" }, instructions: "Is an order late?", output },
    },
    policy: { allow: ["desk__mail"] },
  });
  expect([await promptsOf(project), fake.requests.length, project.has("sent.log")]).toEqual([[], 5, true]);
}, 120_000);

test("doctor lists where data can go and what each agent may do, and shows no credential", async () => {
  const project = new Project();
  const fake = await serve([]);
  const origin = new URL(fake.provider.baseUrl).origin;
  const paths = { "/notes": { post: { operationId: "add" } } };
  project.write("api.json", { openapi: "3.1.0", servers: [{ url: `${origin}/key-in-path` }], paths });
  project.write("fairlead.json", {
    model: { fallback: ["fake/m", "fake/spare"] },
    providers: { fake: fake.provider },
    search: { embeddings: { model: "vectors", baseUrl: `${origin}/key-in-path` } },
    mcpServers: { desk: { ...HELPDESK, trusted: true } },
    openapi: { notes: { spec: "api.json" } },
    builtins: ["web"],
    sandbox: { allowedHosts: ["docs.example"] },
    policy: { deny: ["notes__*"], destinations: { public: ["forum.example"] } },
    agents: {
      sender: { tools: ["desk__mail"], policy: { allow: ["desk__mail"], destinations: { safe: ["*@acme.example"] } } },
    },
  });
  const { stdout } = await project.run("doctor");
  expect(stdout).toMatch(
    /nothing is marked private, so the guard on outward calls cannot fire[^]*Where data can go:[^]*The agent sender:\n {2}writes unasked: desk__mail/,
  );
  expect(stdout).not.toContain("key-in-path");

  expect(await project.json(0, "init", "--private", "notes")).toMatchObject({ private: ["notes"] });
  const { places, agents, checks } = await project.json(0, "doctor");
  expect(checks).toContainEqual({ name: "private data", status: "ok", message: "in notes" });
  expect(places.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "model fake/m",
    "model fake/spare",
    "embeddings vectors",
    "server desk",
    "api notes",
    "host docs.example",
    "safe docs.example",
    "public forum.example",
    "safe *@acme.example",
    "store journal",
  ]);
  expect(places.filter(({ note }) => note.startsWith(origin))).toHaveLength(4);
  expect(agents[0]).toMatchObject({
    reads: ["desk__order", "desk__ticket", "web_fetch"],
    asks: ["desk__mail"],
    denied: ["notes__add"],
    outward: ["desk__mail", "web_fetch"],
  });
  expect(fake.requests).toEqual([]);
}, 120_000);
