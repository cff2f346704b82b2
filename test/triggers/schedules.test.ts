import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { builtinTools } from "../../src/index.ts";
import { lastTime, loadTimetable, nextTimes } from "../../src/runtime/triggers/schedule.ts";
import { calls, manualClock, open, results, spy, tempFolder, tempStore, userTexts } from "../support/runs.ts";
import { openHook, settled } from "./support.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];

/** A process that serves one schedule from a time on. `skipTo` moves its clock as a machine that was asleep would see it. */
async function serving(from, schedule, { script = () => "Done", ...options } = {}) {
  const manual = manualClock(Date.parse(from));
  let skipped = 0;
  const clock = {
    ...manual,
    now: () => manual.now() + skipped,
    after: vi.fn<typeof manual.after>(manual.after.bind(manual)),
  };
  const opened = await openHook(script, { schedule, prompt: "Report." }, { ...options, runtime: { clock } });
  await opened.triggers.start();
  const skipTo = (time) => ((skipped += new Date(time) - clock.now()), clock.advance(1000));
  const fired = async () =>
    (await settled(opened.triggers)).map(({ eventId, status }) => `${eventId.slice(5, 16)} ${status}`);
  return { ...opened, clock, skipTo, fired };
}

test.each([
  ["30 1 * * *", "2026-10-31T00:00Z", ["10-31T05:30", "11-01T05:30", "11-02T06:30"]],
  ["30 2 * * *", "2027-03-13T00:00Z", ["03-13T07:30", "03-14T07:00", "03-15T06:30"]],
])("F38: `%s` in New York runs once on each day across the change of clocks", async (cron, from, times) => {
  const { skipTo, fired } = await serving(from, { cron, timezone: "America/New_York", missed: "skip" });
  for (let day = 0; day < 3; day++)
    for (let half = 9; half < 18; half++) await skipTo(Date.parse(from) + day * DAY + half * 30 * MINUTE);
  expect(await fired()).toEqual(times.map((time) => `${time} handled`));
});

describe("F39", () => {
  test.each([
    ["once", "2030-01-01T09:02Z", "01-01T09:00 handled", undefined],
    ["once", "2030-01-04T08:59Z", "01-03T09:00 handled", undefined],
    ["skip", "2030-01-01T09:02Z", "01-01T09:00 ignored", "It was missed."],
    [
      "skip",
      "2030-01-04T08:59Z",
      "01-03T09:00 ignored",
      "It was missed, as was every time since 2030-01-01T09:00:00.000Z.",
    ],
  ])(
    "with `missed: %s`, a daemon that is down from 08:59 to %s has one record; listing changes nothing",
    async (missed, back, record, reason) => {
      const [store, schedule] = [tempStore(), { cron: "0 9 * * *", missed }];
      await (await serving("2030-01-01T08:59Z", schedule, { store })).runtime.close();
      const looking = await openHook(
        [],
        { schedule, prompt: "Report." },
        { store, runtime: { clock: manualClock(Date.parse(back)) } },
      );
      expect((await looking.triggers.list())[0].schedule.next).toHaveLength(3);
      expect(await looking.triggers.deliveries()).toEqual([]);

      for (let restart = 0; restart < 2; restart++) {
        const { fired, triggers, runtime } = await serving(back, schedule, { store });
        expect([await fired(), (await triggers.delivery("last")).reason]).toEqual([[record], reason]);
        expect(await runtime.list()).toHaveLength(reason ? 0 : 1);
        await runtime.close();
      }
    },
  );

  test("a time 40 days away neither fires early nor spins", async () => {
    const { clock, skipTo, fired, model, triggers } = await serving("2030-01-01T09:00Z", {
      at: "2030-02-10 10:00",
      timezone: "Europe/Berlin",
    });
    await clock.advance(10_000);
    expect(clock.after.mock.calls.length).toBeLessThan(15);
    await skipTo("2030-02-10T08:59:58Z");
    expect(await fired()).toEqual([]);
    await clock.advance(3000);
    await skipTo("2031-02-10T09:00Z");
    expect([await fired(), (await triggers.list())[0].schedule.next]).toEqual([["02-10T09:00 handled"], []]);
    expect(userTexts(model)).toEqual(["Report.\n\nThis run was scheduled for 2030-02-10T09:00:00.000Z."]);
  });
});

test("two processes fire each time once between them, and a changed schedule owes nothing for the past", async () => {
  const store = tempStore();
  const both = [
    await serving("2030-01-01T08:00Z", { cron: "@hourly" }, { store }),
    await serving("2030-01-01T08:00Z", { cron: "@hourly" }, { store }),
  ];
  await Promise.all(both.map(({ skipTo }) => skipTo("2030-01-01T09:00Z")));
  const { fired, runtime } = await serving("2030-01-01T09:40Z", { cron: "30 * * * *" }, { store });
  expect([await fired(), (await runtime.list()).length]).toEqual([["01-01T09:00 handled"], 1]);
});

test.each([
  ["skip", 1, "ignored"],
  ["queue", 1, "pending"],
  ["allow", 2, "working"],
])(
  "with `overlap: %s`, a time that comes during a run leaves %d at work and is %s",
  async (overlap, requests, status) => {
    const reply = Promise.withResolvers();
    const { skipTo, model, triggers } = await serving(
      "2030-01-01T08:00Z",
      { cron: "@hourly", overlap },
      { script: () => reply.promise },
    );
    for (const time of ["09", "10"]) await skipTo(`2030-01-01T${time}:00Z`);
    expect([model.requests.length, (await triggers.delivery("last")).status]).toEqual([requests, status]);
    reply.resolve("Done");
    expect((await settled(triggers)).map((each) => each.status)).toEqual([
      "handled",
      overlap === "skip" ? "ignored" : "handled",
    ]);
  },
);

test("a run that waits for a person has not ended", async () => {
  const options = { script: [calls("pay"), "Done"], tools: { pay: spy() } };
  const { skipTo, fired, runtime } = await serving("2030-01-01T08:00Z", { cron: "@hourly" }, options);
  for (const time of ["09", "10"]) await skipTo(`2030-01-01T${time}:00Z`);
  await runtime.approve("last");
  await skipTo("2030-01-01T11:00Z");
  expect(await fired()).toEqual(["01-01T09:00 handled", "01-01T10:00 ignored", "01-01T11:00 handled"]);
});

test.each([
  [{}, "either `cron`"],
  [{ cron: "61 * * * *" }, "Invalid value for minute: 61"],
  [{ cron: "09:00" }, "use `at`"],
  [{ cron: "0 0 30 2 *" }, "never comes"],
  [{ cron: "@daily", timezone: "Europe/Berln" }, "Closest: `Europe/Berlin`"],
  [{ cron: "@daily", missed: "all" }, "Known: `once`, `skip`"],
  [{ at: "2030-02-30T09:00" }, "not a date and time"],
  [{ at: "tomorrow" }, "not a date and time"],
])("the schedule %j is refused", async (schedule, message) => {
  await expect(loadTimetable(schedule)).rejects.toThrow(message);
});

test("the last time in a span is the one that stepping through them all ends on", async () => {
  const cron = fc.constantFrom("*/20 * * * *", "30 1,2 * * *", "0 9 * * 1-5", "0,5 0-3 * * *");
  const zone = fc.constantFrom("UTC", "America/New_York", "Australia/Lord_Howe");
  const start = fc.constantFrom("2026-10-31T20:00Z", "2027-03-13T22:00Z", "2027-04-03T08:00Z").map(Date.parse);
  await fc.assert(
    fc.asyncProperty(cron, zone, start, fc.nat(DAY / 2), async (pattern, timezone, after, span) => {
      const timetable = await loadTimetable({ cron: pattern, timezone });
      const stepped = nextTimes(timetable, after, 37).findLast((time) => time <= after + span);
      expect(lastTime(timetable, after, after + span)).toBe(stepped);
    }),
    { seed: 12, numRuns: 30 },
  );
});

describe("wake_later", () => {
  const sleepy = (input, from, store) => {
    const clock = manualClock(Date.parse(from));
    const script = ({ step }) => (step === 0 ? calls(["wake_later", input]) : "Awake");
    const tools = builtinTools({ use: ["wake"], workspace: tempFolder(), stateDir: tempFolder() });
    return open(script, { store, tools, runtime: { clock } });
  };

  test("rests the run, and a later process wakes it at the time", async () => {
    const [store, input] = [tempStore(), { at: "2030-02-10T10:00:00+01:00" }];
    const first = await sleepy(input, "2030-01-01T09:00Z", store);
    expect(await first.start()).toMatchObject({
      status: "waiting",
      waits: [{ kind: "timer", until: "2030-02-10T09:00:00.000Z" }],
    });
    await first.runtime.close();
    expect(await (await sleepy(input, "2030-02-10T08:59Z", store)).runtime.recover()).toEqual([]);
    const { runtime, model } = await sleepy(input, "2030-02-10T09:00Z", store);
    expect([(await runtime.recover())[0].text, results(model)]).toEqual([
      "Awake",
      ["It is now 2030-02-10T09:00:00.000Z."],
    ]);
  });

  test("ends early at a message", async () => {
    const { runtime, model, start } = await sleepy({ inSeconds: 3600 }, "2030-01-01T09:00Z");
    expect(await runtime.send((await start()).id, "CI has finished.")).toMatchObject({ status: "done", waits: [] });
    expect([results(model), userTexts(model).at(-1)]).toEqual([
      [expect.stringContaining("woke you before 2030-01-01T10:00")],
      "CI has finished.",
    ]);
  });

  test.each([[{}], [{ at: "2030-01-02T09:00" }], [{ at: "2020-01-01T00:00Z" }], [{ inSeconds: 1e9 }]])(
    "refuses %j",
    async (input) => {
      const { model, start } = await sleepy(input, "2030-01-01T09:00Z");
      expect((await start()).status).toBe("done");
      expect(model.requests[1].messages.at(-1).results[0].isError).toBe(true);
    },
  );
});
