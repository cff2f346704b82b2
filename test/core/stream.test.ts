import { expect, test } from "vitest";
import { createRuntime } from "../../src/index.ts";
import { blocking, calls, open, spy, tempStore } from "../support/runs.ts";

const script = [{ reasoning: "Hmm.", ...calls("look") }, "Found it here."];

test("a stream gives stored events in cursor order, with live text between them", async () => {
  const { runtime } = await open(script, { tools: { look: spy({ effect: "read" }) } });
  const stream = runtime.stream("desk", "go");
  const events = await Array.fromAsync(stream);
  expect(events.map(({ type }) => type).join(" ")).toBe(
    "run.started message.received run.claimed run.configured model.requested reasoning.delta model.replied " +
      "call.proposed call.started call.finished model.requested text.delta text.delta text.delta model.replied run.rested",
  );
  const stored = events.filter(({ type }) => !type.endsWith(".delta"));
  expect(stored.map(({ cursor }) => cursor)).toEqual(stored.map((_, index) => index + 1));
  expect(stored).toEqual(await runtime.audit.events("last"));
  expect(events.flatMap((event) => (event.type === "text.delta" ? event.text : [])).join("")).toBe(
    (await stream.result).text,
  );
});

test("a reader that leaves does not stop the run, and another process picks up from its cursor", async () => {
  const store = tempStore();
  const look = blocking({ effect: "read" });
  const { runtime } = await open(script, { store, tools: { look } });
  let last;
  for await (last of runtime.stream("desk", "go")) if (last.type === "call.proposed") break;

  await using other = await createRuntime({ store });
  const rest = [];
  for await (const event of other.stream(last.run, { after: last.cursor })) {
    rest.push(event);
    look.finish("ok");
  }
  expect(rest).toEqual((await runtime.audit.events(last.run)).slice(last.cursor));
  expect(rest.at(-1)).toMatchObject({ type: "run.rested", status: "done" });
});

test("watching an orphaned run does not adopt it", async () => {
  const store = tempStore();
  const look = blocking({ effect: "read" });
  const first = await open(script, { store, tools: { look } });
  void first.start();
  await look.started;
  await first.runtime.close();
  const { runtime } = await open(script, { store, tools: { look } });
  expect(await runtime.stream("last").result).toMatchObject({ status: "stopped", cause: "interrupted" });
  await runtime.list();
  expect(look.inputs).toHaveLength(1);
});

test("a listener that throws or meddles cannot damage the run", async () => {
  const send = spy();
  const { start, runtime } = await open([calls(["send", { to: "dana" }]), "done"], {
    tools: { send },
    policy: { default: "allow" },
  });
  const onEvent = (event) => {
    if (event.type === "call.started") throw new Error("A bug in the listener");
    if (event.input) event.input.to = "someone else";
  };
  await expect(start({ onEvent })).rejects.toThrow("A bug in the listener");
  expect((await runtime.get("last")).status).toBe("done");
  expect(send.inputs).toEqual([{ to: "dana" }]);
});

test("a stream that cannot start throws from the loop", async () => {
  const { runtime } = await open([]);
  await expect(Array.fromAsync(runtime.stream("dsk", "go"))).rejects.toThrow("no agent named `dsk`. Closest: `desk`.");
});
