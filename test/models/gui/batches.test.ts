import { describe, expect, test } from "vitest";
import { BLANK_IMAGE } from "../../../src/models/gui/blank.ts";
import { fakeOpenAiChat } from "../../../src/testing/fakes/index.ts";
import { spy } from "../../support/runs.ts";
import { messagesOf, runtimeOn, storeFile } from "../harness.ts";
import { ANTHROPIC, GEMINI, OPENAI, PAGE, play, PROVIDERS, recording, shot, stage, TABS } from "./support.ts";

const did = ({ steps }) => steps.map(({ x, text }) => text ?? x);

/** A run that has stopped at its first approval, and the runtime of a later process. */
async function waiting(provider, calls, policy) {
  const screen = recording("browser");
  const seen = { told: "" };
  const script = ({ step, results }) => {
    if (step === 1) seen.told = results.join("\n");
    return step === 0 ? { reasoning: "Plan.", calls } : "ok";
  };
  const parts = { tools: screen.tools, policy, store: storeFile() };
  const { fake, open } = await stage(provider, script, parts);
  const first = await open();
  const run = await first.run("a", "Go");
  await first.close();
  return { screen, seen, fake, run, parts, open, runtime: await open() };
}

describe.each(PROVIDERS)("$api", (provider) => {
  const asksToType = { default: "allow", ask: ["browser_type"] };
  const batch = provider.batch([64, "pay", 128]);

  test("an approval in the middle outlasts a restart, and the turn is replayed to the byte", async () => {
    const { screen, fake, run, runtime, open, parts } = await waiting(provider, batch, asksToType);
    expect([did(screen), run.waits]).toMatchObject([[64], [{ tool: "browser_type", input: { text: "pay" } }]]);
    expect((await runtime.approve(run.waits[0].id)).status).toBe("done");
    expect(did(screen)).toEqual([64, "pay", 128]);
    const { text } = fake.requests[1];
    expect(text).not.toContain('"name":"browser_click","input"');
    expect(text).not.toContain(BLANK_IMAGE.data + '"');
    await runtime.close();

    const later = await open();
    expect((await later.audit.request(run.id, 2)).body).toBe(text);
    await later.send(run.id, "Again");
    expect([fake.refusals, fake.requests[2].text.slice(0, text.length - 2)]).toEqual([[], text.slice(0, -2)]);
    await later.close();

    await using other = await fakeOpenAiChat(() => "ok");
    await using elsewhere = await runtimeOn(other, parts);
    expect((await elsewhere.send(run.id, "And again")).status).toBe("done");
    const calls = messagesOf(other)[1].tool_calls.map((call) => [
      call.function.name,
      JSON.parse(call.function.arguments),
    ]);
    expect(calls).toMatchObject([
      ["browser_click", { x: 64, y: 36 }],
      ["browser_type", { text: "pay" }],
      ["browser_click", { x: 128 }],
    ]);
    expect(messagesOf(other).filter(({ role }) => role === "tool")).toHaveLength(3);
  });

  test("a denial in the middle halts the batch, and the model is told of each action", async () => {
    const { screen, seen, run, runtime } = await waiting(provider, batch, asksToType);
    expect((await runtime.deny(run.waits[0].id)).status).toBe("done");
    expect(did(screen)).toEqual([64]);
    expect(seen.told).toMatch(/Did click.*a person denied this call.*Not executed/s);
  });

  test("so does a failure", async () => {
    const screen = recording("browser");
    const { told } = await play(provider, provider.batch([64, "fail", 128]), screen.tools);
    expect(did(screen)).toEqual([64]);
    expect(told.join("\n")).toMatch(/Did click.*The field is gone.*Not executed/s);
  });
});

describe.each([
  { ...OPENAI, acknowledgement: '"acknowledged_safety_checks":[{"code":"malicious_instructions","id":"sc_1"' },
  { ...GEMINI, acknowledgement: '"safety_acknowledgement":"true"' },
])("the safety check of $api", ({ acknowledgement, ...provider }) => {
  const allowsAll = { default: "allow", allow: ["browser_*"] };
  const check = "It looks like a purchase.";

  test("asks whatever the rules allow, and is acknowledged once approved", async () => {
    const { screen, fake, run, runtime } = await waiting(provider, provider.batch([64], check), allowsAll);
    expect([did(screen), run.waits]).toMatchObject([[], [{ reason: expect.stringContaining(check) }]]);
    expect((await runtime.approve(run.waits[0].id)).status).toBe("done");
    expect(did(screen)).toEqual([64]);
    expect(fake.requests[1].text).toContain(acknowledgement);
  });

  test.each([
    ["a person", allowsAll, "a person denied"],
    ["a rule", { deny: ["browser_click(*)"], default: "deny" }, "policy denies"],
  ])("is not acknowledged when %s denies it", async (_, policy, why) => {
    const { screen, seen, fake, run, runtime } = await waiting(provider, provider.batch([64], check), policy);
    expect((run.waits[0] ? await runtime.deny(run.waits[0].id) : run).status).toBe("done");
    expect([did(screen), seen.told]).toEqual([[], expect.stringContaining(why)]);
    expect(fake.requests[1].text).not.toMatch(/acknowledged_safety_checks|safety_acknowledgement/);
  });
});

describe("OpenAI", () => {
  const outputsOf = ({ body }) => body.input.filter(({ type }) => type === "computer_call_output");
  const urlOf = ({ data }) => `data:image/png;base64,${data}`;

  test("a batch gets one output, with the screen after its last action", async () => {
    const calls = [...OPENAI.batch([64, "a"]), { tool: "browser_snapshot" }, ...OPENAI.look];
    const { sent, told } = await play(OPENAI, calls, recording("browser").tools);
    expect(outputsOf(sent).map(({ output }) => output.image_url)).toEqual([urlOf(shot(2)), urlOf(shot(4))]);
    expect(told[1]).toBe("Did snapshot.");
  });

  test("a halted batch shows no screenshot from before it halted", async () => {
    const actions = [{ type: "screenshot" }, { type: "type", text: "fail" }];
    const { sent, told } = await play(OPENAI, [{ tool: "computer", input: { actions } }], recording("browser").tools);
    expect(outputsOf(sent).map(({ output }) => output.image_url)).toEqual([urlOf(BLANK_IMAGE)]);
    expect(told[0]).toContain("blank placeholder");
  });

  test("a check asks for each action that does more than look, and one denial withholds the acknowledgement", async () => {
    const [call] = OPENAI.batch([64, 128], "Risky.");
    call.input.actions.splice(1, 0, { type: "wait" });
    const { screen, fake, run, runtime } = await waiting(OPENAI, [call], { default: "allow" });
    const { waits } = await runtime.approve(run.waits[0].id);
    expect(waits).toMatchObject([{ input: { x: 128 } }]);
    expect((await runtime.deny(waits[0].id)).status).toBe("done");
    expect(screen.steps.map(({ action }) => action)).toEqual(["click", "wait"]);
    expect(outputsOf(fake.requests[1])[0]).not.toHaveProperty("acknowledged_safety_checks");
  });

  test("a second image from the user turns the tool and its past calls into functions", async () => {
    const { fake, open } = await stage(OPENAI, [{ reasoning: "Plan.", calls: OPENAI.batch([64]) }, "a", "b"], {
      tools: recording("browser").tools,
    });
    const runtime = await open();
    const { id } = await runtime.run("a", "Go", { attachments: [shot(8)] });
    expect((await runtime.send(id, "And this", { attachments: [shot(9)] })).status).toBe("done");
    expect(fake.requests.map(({ text }) => text.includes('"type":"computer'))).toEqual([true, true, false]);
    expect(fake.requests[2].body.input).toContainEqual(expect.objectContaining({ name: "browser_click" }));
  });
});

describe("Gemini", () => {
  test("each response has the page's URL and its own screenshot, and a failed one a blank", async () => {
    const { sent } = await play(GEMINI, GEMINI.batch([64, "fail"]), recording("browser").tools);
    expect(sent.body.contents[2].parts.map(({ functionResponse }) => functionResponse)).toMatchObject([
      { name: "click", response: { url: PAGE }, parts: [{ inlineData: { data: shot(1).data } }] },
      {
        name: "type",
        response: { url: "unknown", error: expect.stringContaining("blank placeholder") },
        parts: [{ inlineData: { data: BLANK_IMAGE.data } }],
      },
    ]);
    expect(sent.text).toContain('"name":"click","args":{"x":50,"y":50,"intent":"Go on"}}');
  });

  const safety_decision = { decision: "require_confirmation", explanation: "" };

  test("a safety decision on one of the screen's own functions asks too", async () => {
    const call = { tool: "browser_click", input: { ref: "e7", safety_decision } };
    const { screen, fake, run, runtime } = await waiting(GEMINI, [call], { default: "allow" });
    expect((await runtime.approve(run.waits[0].id)).status).toBe("done");
    expect(screen.steps).toMatchObject([{ ref: "e7" }]);
    expect(fake.requests[1].text).toContain("safety_acknowledgement");
  });

  test("on any other function it runs nothing", async () => {
    const pay = spy();
    const { told } = await play(
      GEMINI,
      [{ tool: "pay", input: { safety_decision } }],
      [recording("browser").tools, { pay }],
    );
    expect([pay.inputs, told]).toEqual([[], [expect.stringContaining("wants a person to confirm")]]);
  });
});

describe("Anthropic's browser_state", () => {
  const changes = [
    { type: "tab-opened", tab: "t2" },
    { type: "tab-opened", tab: "closed" },
    { type: "download", url: "https://shop.test/a.csv", path: "downloads/a.csv", bytes: 12 },
    { type: "download-failed", url: "https://shop.test/b.csv", reason: "Too\nlarge" },
  ];
  const resultsFor = async (calls, state) =>
    (await play(ANTHROPIC, calls, recording("browser", { state }).tools)).sent.body.messages[2].content;

  test("follows a member's text, and is on no error and no plain function", async () => {
    const calls = [
      ...ANTHROPIC.batch([64]),
      { tool: "browser_dialog", input: { accept: true } },
      ...ANTHROPIC.batch(["fail"]),
    ];
    const [clicked, ...others] = await resultsFor(calls, { url: PAGE, tabs: TABS, changes });
    expect(clicked.content[1]).toEqual({
      type: "browser_state",
      tabs: [
        { tab_id: "t1", title: "Orders", url: PAGE, active: true },
        { tab_id: "t2", title: "Help", url: "https://shop.test/help" },
      ],
      state_changes: [
        { type: "tab_opened", tab_id: "t2" },
        {
          type: "download_completed",
          download_id: expect.any(String),
          url: changes[2].url,
          path: "downloads/a.csv",
          size_bytes: 12,
        },
        { type: "download_failed", download_id: expect.any(String), url: changes[3].url, error: "Too large" },
      ],
    });
    expect(others.map(({ content, toolset_name }) => [typeof content, toolset_name])).toEqual([
      ["string", undefined],
      ["string", "browser"],
    ]);
  });

  test("is the whole result of a tab's member, whose text follows it", async () => {
    const [opened, text] = await resultsFor([{ toolset: "browser", tool: "new_tab" }], { tabs: TABS, changes });
    expect(opened.content).toMatchObject([{ state_changes: [{ tab_id: "t1" }, {}, {}] }]);
    expect(text.text).toMatch(/not from the user.*<untrusted-data.*Did tabs/s);
  });

  test("is left out where the API would refuse it", async () => {
    const calls = [...ANTHROPIC.look, { toolset: "browser", tool: "list_tabs" }];
    const results = await resultsFor(calls, { tabs: TABS.slice(1) });
    expect(JSON.stringify(results)).not.toContain("browser_state");
    expect(results[1]).toMatchObject({ is_error: true, content: expect.stringContaining("It ran") });
  });
});
