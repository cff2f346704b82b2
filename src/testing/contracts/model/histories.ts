import assert from "node:assert/strict";
import { tool } from "../../../core/tool.ts";
import type { Agent } from "../../../runtime/agents/agent.ts";
import type { FakeTurn } from "../../fakes/index.ts";
import type { ModelSubject, Requirements, Scene, Served } from "./scene.ts";

const echo = (text: string) => tool({ description: "Echoes.", inputSchema: { type: "object" }, execute: () => text });
const thoughtful = (reasoning: string): FakeTurn => ({
  reasoning,
  redactedReasoning: true,
  calls: [{ tool: "write" }],
});
/** Each call waits for approval, so a run stops between a call and its result. */
const CAREFUL: Partial<Agent> = { tools: { write: echo("written") }, policy: { ask: ["write"] }, effort: "high" };

/** Approves the run's waiting call in a new life of the process. */
function approve(scene: Scene, served: Served, { waits }: { waits: { id: string }[] }) {
  return scene.live(served, CAREFUL, (runtime) => runtime.approve(waits[0]?.id ?? "none"));
}

/** The fakes refuse reasoning that is missing, altered or foreign, and a call with no result. */
export const HISTORIES: Requirements = {
  async "sends reasoning and signatures back intact after a restart"(scene) {
    const served = await scene.serve([thoughtful("first plan"), thoughtful("second plan"), "done"]);
    const started = await scene.live(served, CAREFUL, (runtime) => runtime.run("a", "Go"));
    const run = await approve(scene, served, await approve(scene, served, started));
    assert.deepEqual([run.status, run.text], ["done", "done"]);
  },

  async "extends each request with the next, whatever order the tools are listed in after a restart"(scene) {
    const served = await scene.serve(({ step }) => (step % 2 === 0 ? thoughtful("plan") : "done"));
    const [write, read] = [echo("written"), echo("read")];
    const { id } = await scene.live(served, { instructions: "Be brief.", tools: { write, read } }, (runtime) =>
      runtime.run("a", "Go"),
    );
    await scene.live(served, { instructions: "Be brief.", tools: { read, write } }, (runtime) =>
      runtime.send(id, "More"),
    );
    const bodies = served.fake.requests.map(({ body }) => body);
    assert.equal(bodies.length, 4);
    for (const [index, body] of bodies.slice(1).entries()) {
      assert.deepEqual(Object.keys(body), Object.keys(bodies[index] ?? {}));
      for (const [name, before] of Object.entries(bodies[index] ?? {})) {
        const [was, is] = [JSON.stringify(before), JSON.stringify(body[name])];
        assert.ok(is.startsWith(was.replace(/]$/, "")), `\`${name}\` was rewritten in request ${index + 2}.`);
      }
    }
  },

  async "goes on after its history has been compacted"(scene) {
    let steps = 0;
    const script = ({ lastUserText }: { lastUserText: string }) =>
      lastUserText.includes("Write the summary")
        ? "A summary."
        : ++steps > 12
          ? "done"
          : { ...thoughtful("plan"), calls: [{ tool: "write", input: { steps } }] };
    const served = await scene.serve(script, { contextWindow: 6000 });
    const parts = {
      tools: { write: echo("word ".repeat(600)) },
      compaction: { atTokens: 4000 },
      effort: "high",
    } as const;
    const run = await scene.live(served, parts, (runtime) => runtime.run("a", "The task"));
    assert.deepEqual([run.status, run.text], ["done", "done"]);
    assert.match(served.fake.requests.at(-1)?.text ?? "", /The task/);
  },
};

export function switchesTo(other: ModelSubject): (scene: Scene) => Promise<void> {
  return async (scene) => {
    const script = [thoughtful("our plan"), thoughtful("their plan"), "done"];
    const [ours, theirs] = [await scene.serve(script), await scene.serve(script, {}, other)];
    const started = await scene.live(ours, CAREFUL, (runtime) => runtime.run("a", "Go"));
    const run = await approve(scene, ours, await approve(scene, theirs, started));
    assert.deepEqual([run.status, run.text], ["done", "done"]);
    assert.match(theirs.fake.requests[0]?.text ?? "", /written/);
    assert.doesNotMatch(theirs.fake.requests[0]?.text ?? "", /our plan/);
    assert.doesNotMatch(ours.fake.requests[1]?.text ?? "", /their plan/);
  };
}
