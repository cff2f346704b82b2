import * as fc from "fast-check";
import { expect, test } from "vitest";
import { graphProblems } from "../../src/teams/plan/graph.ts";
import { spy, tempStore } from "../support/runs.ts";
import { draft, openPlan, step } from "./plan-support.ts";

const idOf = (index) => `s${index}`;

/** Each node needs some of those before it, and the list is then shuffled. */
const graphs = fc
  .array(
    fc.record({
      edges: fc.array(fc.tuple(fc.nat(), fc.boolean()), { maxLength: 3 }),
      ms: fc.nat(4),
      asks: fc.nat(5).map((n) => n === 3),
      place: fc.nat(),
    }),
    { minLength: 1, maxLength: 9 },
  )
  .map((nodes) =>
    nodes
      .map(({ edges, ...node }, index) => {
        const among = (kind) => edges.flatMap(([to, is]) => (index > 0 && is === kind ? idOf(to % index) : []));
        return { ...node, id: idOf(index), after: among(false), refs: among(true) };
      })
      .toSorted((a, b) => a.place - b.place),
  );

test("every step runs once, after what it needs and with its outputs, across a restart at each wait", async () => {
  const property = fc.asyncProperty(graphs, fc.integer({ min: 1, max: 9 }), async (nodes, maxParallel) => {
    const log = [];
    const work = spy({
      async execute({ id, ms }) {
        log.push(`start ${id}`);
        await new Promise((resolve) => setTimeout(resolve, ms));
        log.push(`end ${id}`);
        return id;
      },
    });
    const steps = nodes.map(({ id, ms, asks, refs, after }) =>
      step(id, "work", { id, ms, asks, got: refs.map((ref) => `{{output.${ref}}}`) }, after),
    );
    const options = {
      store: tempStore(),
      tools: { work },
      policy: { allow: ["work"], ask: [{ tool: "work", when: { asks: true } }] },
      plan: { approval: "never", maxParallel },
    };
    let { runtime } = await openPlan([draft(steps)], options);
    let run = await runtime.run("desk", "go");
    while (run.status === "waiting") {
      await runtime.close();
      ({ runtime } = await openPlan([], options));
      run = await runtime.approve(run.waits.at(-1).id);
    }
    await runtime.close();

    expect([run.status, work.inputs.length]).toEqual(["done", nodes.length]);
    for (const { id, refs, after } of nodes) {
      expect(work.inputs.find((input) => input.id === id).got).toEqual(refs);
      for (const need of [...refs, ...after])
        expect(log.indexOf(`end ${need}`)).toBeLessThan(log.indexOf(`start ${id}`));
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 20 });
});

test("a cycle is reported if and only if there is one, and its edges are real", async () => {
  const property = fc.property(
    fc.array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 8 }),
    (lists) => {
      const needs = new Map(lists.map((list, index) => [idOf(index), list.map((to) => idOf(to % lists.length))]));
      const reachesItself = (id) => {
        const seen = new Set(needs.get(id));
        for (const each of seen) for (const next of needs.get(each)) seen.add(next);
        return seen.has(id);
      };
      const steps = [...needs].map(([id, [after, ref]]) => ({
        id,
        tool: "work",
        input: ref ? { x: `{{output.${ref}}}` } : {},
        after: after ? [after] : [],
      }));
      const problems = graphProblems({ steps }, []);
      expect(problems).toHaveLength([...needs.keys()].some(reachesItself) ? 1 : 0);
      const cycle = problems[0]?.match(/s\d/g) ?? [];
      expect(cycle.at(-1)).toBe(cycle[0]);
      for (const [index, id] of cycle.slice(1).entries()) expect(needs.get(cycle[index])).toContain(id);
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 500 });
});
