import * as fc from "fast-check";
import { expect, test } from "vitest";
import { faultsInAnswer } from "../../src/evals/checks/answer.ts";
import { htmlReport, junitReport } from "../../src/evals/index.ts";
import { summarise } from "../../src/evals/report.ts";
import { figuresOf, formatPercent } from "../../src/evals/reports/format.ts";
import { passAll, passRate } from "../../src/evals/statistics.ts";
import { Random } from "../../src/testing/simulator/random.ts";
import { launchChromium } from "../support/chromium.ts";
import { isFull } from "../support/mode.ts";

const trial = (more) => ({
  task: "a",
  candidate: "desk",
  repeat: 1,
  status: "passed",
  reasons: [],
  wrongEffects: [],
  runId: "run_1",
  answer: "",
  approvals: { asked: 0, approved: 0, denied: 0 },
  questions: 0,
  latencyMs: 10,
  tokens: 5,
  usd: 0.8,
  judgeUsd: 0,
  ...more,
});

function reportOf(trials, { name = "desk", review } = {}) {
  const tasks = [...new Set(trials.map(({ task }) => task))];
  return {
    name,
    createdAt: "2030-01-01T12:00:00.000Z",
    complete: true,
    tasks,
    repeats: 2,
    review,
    trials,
    candidates: [summarise(name, trials, review)],
  };
}

const figure = (report, label) => figuresOf(report).find(([first]) => first === label)[1];

test("1,000 tasks at $0.80 and 8 minutes at $60 an hour, of which 900 are accepted, cost $9.78 each", () => {
  const trials = Array.from({ length: 1000 }, (_, n) =>
    trial({ task: `t${n}`, status: n < 900 ? "passed" : "failed", judgeUsd: 1 }),
  );
  const report = reportOf(trials, { review: { hourlyRate: 60, minutes: 8 } });
  expect(report.candidates[0].cost).toEqual({
    runs: 800,
    review: 8000,
    perAccepted: expect.closeTo(9.7778, 4),
    judge: 1000,
  });
  expect(figure(report, "Cost per accepted")).toBe("$9.78");
  expect(report.candidates[0].interval).toEqual({ low: expect.closeTo(0.8798, 4), high: expect.closeTo(0.9171, 4) });
});

test("an unknown price is not free, nor is a cost with nothing accepted; an error is no pass", () => {
  const report = reportOf([trial({ usd: null }), trial({ status: "error", latencyMs: 9000 })]);
  expect(report.candidates[0]).toMatchObject({
    passRate: 0.5,
    errors: 1,
    failed: 0,
    latencyMs: { p95: 10 },
    cost: { runs: null, perAccepted: null },
  });
  expect(figure(report, "Cost per accepted")).toBe("unknown");
  expect(figure(reportOf([trial({ status: "failed" })]), "Cost per accepted")).toBe("none accepted");
  expect([0.99999, 0.00001, 1].map(formatPercent)).toEqual(["99.9%", "0.1%", "100%"]);
});

test("repeats that always agree narrow nothing, and those that vary do", () => {
  const tallies = (trials) => [1, 1, 1, 0, 1, 0, 1, 1].map((passes) => ({ passed: passes * trials, trials }));
  expect(passRate(tallies(50))).toEqual(passRate(tallies(1)));
  expect(passRate(tallies(4).map(() => ({ passed: 3, trials: 4 }))).low).toBeGreaterThan(
    passRate(tallies(4)).low + 0.1,
  );
});

test.each([
  ["all alike", () => 0.7],
  ["spread evenly", (random) => random(), 0.5],
  ["mostly sure, and a few hopeless", (random) => (random() < 0.15 ? 0.02 : 0.95), 0.8105],
])("the interval covers the true rate when tasks are %s", (_, chanceOf, truth = 0.7) => {
  const seeded = new Random(14);
  const random = () => seeded.next();
  for (const tasks of [5, 20, 100]) {
    const covered = Array.from({ length: 400 }, () => {
      const tallies = Array.from({ length: tasks }, () => chanceOf(random)).map((chance) => ({
        trials: 5,
        passed: [1, 2, 3, 4, 5].filter(() => random() < chance).length,
      }));
      const { low, high } = passRate(tallies);
      return low <= truth && truth <= high;
    });
    expect(covered.filter(Boolean).length / 400).toBeGreaterThan(0.92);
  }
});

test("pass^k is unbiased: its mean over every outcome is p to the k", async () => {
  expect(passAll([{ passed: 3, trials: 4 }], 2)).toBeCloseTo(0.5);
  const choose = (n, k) => (k === 0 ? 1 : (n * choose(n - 1, k - 1)) / k);
  const property = fc.property(
    fc.integer({ min: 1, max: 12 }),
    fc.nat(),
    fc.integer({ min: 0, max: 100 }),
    (trials, any, percent) => {
      const [k, p] = [1 + (any % trials), percent / 100];
      const terms = Array.from(
        { length: trials + 1 },
        (_, passed) =>
          choose(trials, passed) * p ** passed * (1 - p) ** (trials - passed) * passAll([{ passed, trials }], k),
      );
      expect(terms.reduce((a, b) => a + b)).toBeCloseTo(p ** k, 9);
    },
  );
  await fc.assert(property, { seed: 14 });
});

test.each([
  [{ expect: "4" }, ["It is 4.", "(4)", "$4.00", "**4**"], ["42", "4.5", "0.4", "-4", "4,000"]],
  [{ expect: "correct  Answer" }, ["The CORRECT\nanswer!"], ["incorrect answer"]],
  [{ expect: "東京" }, ["首都は東京です"], ["京都"]],
  [{ contains: ["refund", "1042"] }, ["Refunded 1042"], ["Refunded"]],
  [{ equals: "yes" }, [" Yes\n"], ["yes, sir"]],
  [{ matches: "^\\d+ items$" }, ["3 Items"], ["no items"]],
])("%j", (task, passes, fails) => {
  expect([...passes, ...fails].filter((text) => faultsInAnswer(task, { text }).length === 0)).toEqual(passes);
});

const NASTY = "<img src=x>\"'&]]>\u0000\u001b[2J\ud800\uffff";
const nasty = () =>
  reportOf(
    [
      trial({ task: NASTY, candidate: NASTY, status: "failed", reasons: [NASTY], answer: NASTY }),
      trial({ task: NASTY, candidate: NASTY, status: "error", reasons: ["down"] }),
    ],
    { name: NASTY },
  );

test("text stays text in both reports", () => {
  for (const text of [htmlReport(nasty()), junitReport(nasty())]) {
    expect(text).toContain(String.raw`&lt;img src=x&gt;&quot;&#39;&amp;]]&gt;\u0000\u001b[2J\ud800`);
    expect(text).not.toMatch(/<img|NaN|undefined|[^\P{Cc}\n]|\uffff/u);
  }
  expect(junitReport(nasty())).toMatch(/tests="2" failures="1" errors="1"[^]*<failure [^]*<error message="down">/);
});

test.runIf(isFull)("a browser parses the JUnit file, and shows the page with no request", async () => {
  await using browser = await launchChromium();
  const page = await browser.newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const parse = (xml) =>
    [...new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("parsererror, testcase")].map(
      ({ tagName }) => tagName,
    );
  expect(await page.evaluate(parse, junitReport(nasty()))).toEqual(["testcase", "testcase"]);
  await page.setContent(htmlReport(nasty()));
  expect([await page.locator("svg").count(), await page.locator("img").count(), requests]).toEqual([4, 0, []]);
});
