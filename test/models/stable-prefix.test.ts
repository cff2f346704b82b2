import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { agent, createRuntime, mcpServer } from "../../src/index.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { sloppy } from "../mcp/support.ts";
import { tempFolder, tempStore } from "../support/runs.ts";
import { ADAPTERS } from "./harness.ts";

/** A live server that lists its tools in the given order. It starts only once `after` has, if that is given. */
function server(name: string, tools: string[], order: string, after?: string) {
  const { options, entries } = sloppy({ instructions: `About ${name}.`, tools: tools.map((each) => ({ name: each })) });
  const gate = join(tempFolder(), "gate.mjs");
  writeFileSync(
    gate,
    `import { appendFileSync, readFileSync } from "node:fs";
     const order = ${JSON.stringify(order)};
     while (!readFileSync(order, "utf8").includes("${after ?? ""}")) await new Promise((done) => setTimeout(done, 100));
     appendFileSync(order, "${name} ");`,
  );
  const args = ["--import", pathToFileURL(gate).href, ...options.args];
  return { toolset: mcpServer(name, { ...options, args, trusted: true }), entries };
}

test.each(ADAPTERS)(
  "F21: $api sends the same bytes when servers connect in another order, one reconnects, and time passes",
  { timeout: 60_000 },
  async ({ start }) => {
    const [store, order] = [tempStore(), join(tempFolder(), "order")];
    const turns = [
      { reasoning: "Look.", calls: [{ tool: "alpha__a" }, { tool: "beta__b" }] },
      "First.",
      { reasoning: "Break it.", calls: [{ tool: "beta__a", input: { crash: true } }] },
      { calls: [{ tool: "beta__b", input: { again: true } }] },
    ];
    await using fake = await start(({ step, results }) => turns[step] ?? results.join());
    const live = (tools: ReturnType<typeof server>[], laterMs: number) => {
      writeFileSync(order, "");
      const parts = { instructions: "Be brief.", tools: tools.map(({ toolset }) => toolset) };
      return createRuntime({
        store,
        env: {},
        clock: { ...systemClock, now: () => Date.now() + laterMs },
        providers: { fake: fake.provider },
        agents: [agent({ name: "a", model: "fake/x", policy: { default: "allow" }, ...parts })],
      });
    };

    {
      await using runtime = await live(
        [server("alpha", ["a", "b"], order), server("beta", ["a", "b"], order, "alpha")],
        0,
      );
      expect((await runtime.run("a", "Go")).text).toBe("First.");
      expect(readFileSync(order, "utf8")).toBe("alpha beta ");
    }
    const beta = server("beta", ["b", "a"], order);
    await using runtime = await live([server("alpha", ["b", "a"], order, "beta"), beta], 61_000);
    expect((await runtime.send("last", "More")).text).toMatch(/^b$/m);
    expect(readFileSync(order, "utf8")).toBe("beta alpha beta ");

    const bodies = fake.requests.map(({ text }) => text);
    expect([bodies.length, fake.refusals]).toEqual([5, []]);
    expect(bodies[0]).toMatch(/About alpha[^]*About beta/);
    for (const [index, before] of bodies.slice(0, -1).entries())
      expect(bodies[index + 1]?.slice(0, before.length - 2)).toBe(before.slice(0, -2));
  },
);
