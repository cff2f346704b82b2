import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { builtinTools } from "../../src/index.ts";
import { selectTools } from "../../src/tools/select.ts";
import { calls, open, spy } from "../support/runs.ts";
import { runIn, shelved, skillText, workspaceWith } from "./support.ts";

const use = (name, more = {}) => ["use_skill", { name, ...more }];

test("names and descriptions come first, in order, and the body and the files on use", async () => {
  const workspace = workspaceWith(
    shelved({
      "ship/SKILL.md": skillText("ship"),
      "ship/scripts/tag.sh": "",
      "ship/.env": "",
      "audit/SKILL.md": skillText("audit"),
    }),
  );
  const { instructions, offered, results, warnings } = await runIn(workspace, [use("ship"), use("shp")]);
  expect(instructions).toMatch(/\n- audit: About audit\.\n- ship: About ship\.$/);
  expect(instructions).not.toContain("How to");
  expect(offered).toEqual(["use_skill"]);
  expect(results).toEqual([
    expect.stringMatching(/^How to ship\.\n\n\[Files of this skill.*\]\nscripts\/tag\.sh$/),
    expect.stringContaining("Closest: `ship`"),
  ]);
  expect(warnings).toEqual([]);
});

test("F31: skills load however they were saved, and those that cannot are named with the reason", async () => {
  const text = (name) => skillText(name, "Café: tags – notes");
  const utf16 = (name) => Buffer.from(`\uFEFF${text(name).replaceAll("\n", "\r\n")}`, "utf16le");
  const workspace = workspaceWith(
    shelved({
      "bom/SKILL.md": `\uFEFF\r\n${text("bom").replaceAll("\n", "\r\n")}`,
      "le/SKILL.md": utf16("le"),
      "be/SKILL.md": utf16("be").swap16(),
      "ansi/SKILL.md": Buffer.from(text("ansi").replace("–", "\x96"), "latin1"),
      "lower/skill.md": text("lower"),
      "nameless/SKILL.md": text(""),
      "folder/SKILL.md": text("Other Name"),
      "shared/helpers.py": "",
      "binary/SKILL.md": Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0xff]),
      "huge/SKILL.md": text("huge") + "x".repeat(1_000_000),
      "notepad/SKILL.md.txt": text("notepad"),
      "plain/SKILL.md": "# No front matter",
      "unzipped/inner/SKILL.md": text("inner"),
      "pipe/notes.md": "",
    }),
  );
  execFileSync("mkfifo", [join(workspace, ".agents/skills/pipe/SKILL.md")]);
  const { instructions, results, warnings } = await runIn(workspace, [use("Other Name"), use("folder"), use("le")]);
  const names = ["Other Name", "ansi", "be", "bom", "le", "lower", "nameless"];
  expect(instructions.split("\n").slice(1)).toEqual(names.map((name) => `- ${name}: Café: tags – notes`));
  expect(results).toEqual(["How to Other Name.", "How to Other Name.", "How to le."]);
  expect(warnings).toEqual(
    [
      /binary\/SKILL.md is left out: it is not text/,
      /huge\/SKILL.md is left out: it is over the limit/,
      /notepad is left out: .* Rename SKILL.md.txt/,
      /pipe\/SKILL.md is left out: it is not a regular file/,
      /plain\/SKILL.md is left out: it does not start with front matter/,
      /unzipped is left out: its SKILL.md is one folder too deep/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("the home folder is read only if it is listed, and the project wins a name", async () => {
  const home = workspaceWith(
    shelved({ "ship/SKILL.md": skillText("ship", "Mine."), "own/SKILL.md": skillText("own") }),
  );
  const workspace = workspaceWith(
    shelved({ "a-copy/SKILL.md": skillText("ship", "Copy."), "ship/SKILL.md": skillText("ship") }),
  );
  vi.stubEnv("HOME", home);
  const unlisted = await runIn(workspace);
  const listed = await runIn(workspace, [], { skills: { folders: ["~/.agents/skills", "~/absent"] } });
  vi.unstubAllEnvs();
  expect(unlisted.instructions).not.toContain("- own");
  expect(listed.instructions).toMatch(/\n- own: About own\.\n- ship: About ship\.$/);
  expect(listed.warnings.join("\n")).toMatch(/absent, which is not a folder.*\n.*a-copy.*same name.*\n.*same name/);
});

test("a file is read a page at a time, and nothing outside the skill is", async () => {
  const long = `${"é".repeat(30_000)}end`;
  const png = Buffer.from("89504e470d0a1a0a0000000d", "hex");
  const workspace = workspaceWith({
    "private.txt": "PRIVATE",
    ...shelved({
      "s/SKILL.md": skillText("s"),
      "s/refs/long.md": long,
      "s/.env": "PRIVATE",
      "s/a.png": png,
      "s/no.txt": "PRIVATE",
    }),
  });
  const skill = join(workspace, ".agents/skills/s");
  symlinkSync(join(workspace, "private.txt"), join(skill, "link.txt"));
  symlinkSync(workspace, join(skill, "up"));
  symlinkSync(".env", join(skill, "env.txt"));
  const refused = [
    "../../../private.txt",
    join(workspace, "private.txt"),
    "link.txt",
    "up",
    "up/private.txt",
    ".env",
    "env.txt",
    "no.txt",
  ];
  const files = ["refs/long.md", "refs", "a.png", "absent", ...refused];
  const wanted = [use("s", { file: "refs/long.md", offset: 30_000 }), ...files.map((file) => use("s", { file }))];
  const { results } = await runIn(workspace, wanted, { hidden: [".agents/skills/s/no.txt"] });
  expect(results).toEqual([
    "end",
    expect.stringMatching(/^é{30000}\n\[It goes on\. Call again with offset 30000/),
    "refs/long.md",
    expect.stringContaining("an image"),
    expect.stringContaining("does not exist"),
    ...refused.map(() => expect.stringMatching(/leads outside the skill's folder|hidden from the agent/)),
  ]);
});

test("a skill's folder may be a link, but not to the workspace, and its SKILL.md may not lead out", async () => {
  const away = workspaceWith({ "SKILL.md": skillText("away") });
  const workspace = workspaceWith({ "SKILL.md": skillText("whole"), ...shelved({ "out/notes.md": "" }) });
  const shelf = join(workspace, ".agents/skills");
  symlinkSync(away, join(shelf, "away"));
  symlinkSync("nowhere", join(shelf, "gone"));
  symlinkSync(join(away, "SKILL.md"), join(shelf, "out/SKILL.md"));
  symlinkSync(workspace, join(shelf, "whole"));
  const { results, warnings } = await runIn(workspace, [use("away")]);
  expect(results).toEqual(["How to away."]);
  expect(warnings.join("\n")).toMatch(/gone.*link to nothing.*\n.*leads outside.*\n.*whole workspace/);
});

test.each([60, 500, 1200])("%i skills stay within the budget, and a search finds any of them", async (count) => {
  const files = Array.from({ length: count - 1 }, (_, index) => [
    `task-${index}/SKILL.md`,
    skillText(`task-${index}`, "Handles routine work of one more kind. ".repeat(10)),
  ]);
  const last = skillText("zoo", `${"Padding. ".repeat(60)}Feeds the penguins.`);
  const workspace = workspaceWith(shelved({ ...Object.fromEntries(files), "zoo/SKILL.md": last }));
  const { instructions, results } = await runIn(workspace, [
    ["search_skills", { query: "feeding a penguin" }],
    use("zoo"),
  ]);
  expect(instructions.length).toBeLessThan(12_500);
  expect(results).toEqual([expect.stringMatching(/^- zoo: .*penguins\.$/), "How to zoo."]);
});

test("a skill that asks not to be chosen is not listed, and loads by name", async () => {
  const workspace = workspaceWith(shelved({ "wipe/SKILL.md": skillText("wipe", "d\ndisable-model-invocation: true") }));
  expect(await runIn(workspace, [use("wipe")])).toMatchObject({ instructions: "", results: ["How to wipe."] });
});

test("`allowed-tools` grants nothing", async () => {
  const workspace = workspaceWith(shelved({ "pay/SKILL.md": skillText("pay", "Pays.\nallowed-tools: refund") }));
  const refund = spy();
  const tools = [builtinTools({ use: ["skills"], workspace }), { refund }];
  const { start } = await open([calls(use("pay")), calls("refund"), "ok"], { tools });
  expect(await start()).toMatchObject({ status: "waiting", waits: [{ tool: "refund" }] });
  expect(refund.inputs).toEqual([]);
});

test("the list holds still during a run, and the next run sees an edit", async () => {
  const workspace = workspaceWith(shelved({ "a/SKILL.md": skillText("a", "Old.") }));
  const execute = () => writeFileSync(join(workspace, ".agents/skills/a/SKILL.md"), skillText("a", "New."));
  const tools = [builtinTools({ use: ["skills"], workspace }), { edit: spy({ effect: "read", execute }) }];
  const { start, model } = await open([calls("edit"), "ok"], { tools });
  await start();
  expect(JSON.stringify(model.requests)).not.toContain("New.");
  await start();
  expect(model.requests[2].instructions).toContain("- a: New.");
});

test("an agent without use_skill is not told of skills", async () => {
  const workspace = workspaceWith(shelved({ "a/SKILL.md": skillText("a") }));
  const tools = selectTools(builtinTools({ use: ["skills", "code"], workspace }), "a test", { only: ["run_code"] });
  const { start, model } = await open(["ok"], { tools });
  await start();
  expect(model.requests[0].instructions).not.toContain("About a.");
});
