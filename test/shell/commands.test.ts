import { readdirSync, renameSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { calls, tempStore } from "../support/runs.ts";
import { project, working } from "../workspace/support.ts";
import { canConfine, session, sh, site, sleeper } from "./support.ts";

describe.runIf(canConfine)("the shell", () => {
  test("keeps its folder, variables and functions, and gives output and errors in order", async () => {
    const { said, root } = await session([
      "mkdir sub && cd sub; A=1; f() { echo f$A; }",
      "pwd; f; echo err >&2; printf 'no newline'; (exit 3)",
      "cat <<'E'\n$A 'é'\nE",
      "node -p 6*7 > /dev/stdout",
    ]);
    expect(said).toEqual([
      "[Exit code 0]",
      `${root}/sub\nf1\nerr\nno newline\n[Exit code 3]`,
      "$A 'é'\n[Exit code 0]",
      "42\n[Exit code 0]",
    ]);
  });

  test("a strict mode lasts for one command", async () => {
    const { said } = await session(["set -euo pipefail", "echo $UNSET; false | true"]);
    expect(said[1]).toBe("\n[Exit code 0]");
  });

  test("a server that a command starts is reached at 127.0.0.1, and one on the host is still refused", async () => {
    const outside = await site();
    const client = `
      const server = http.createServer((request, response) => request.pipe(response)).listen(0, "127.0.0.1", async () => {
        const url = "http://127.0.0.1:" + server.address().port;
        const bodies = ["a", "b", "c".repeat(1e6)];
        const echoed = await Promise.all(bodies.map(async (body) => (await fetch(url, { method: "POST", body })).text()));
        console.log(String(echoed) === String(bodies));
        child_process.exec("curl -sd plain " + url, (_, output) => process.exit(console.log(output)));
      })`;
    const ask = `node -e '${client}'`;
    const { said, facts } = await session([ask, sh(ask, { restart: true }), `curl -s ${outside.url}`]);
    expect(said[0]).toBe("true\nplain\n[Exit code 0]");
    expect(said[1]).toContain("true\nplain\n[Exit code 0]");
    expect([await facts("egress"), outside.requests]).toMatchObject([[{ port: outside.port, allowed: false }], []]);
  });

  test("npm's look for a newer version is not made, so it is no denial", async () => {
    const { said, facts } = await session(["npm config get update-notifier"]);
    expect([said[0], await facts("egress")]).toEqual(["false\n[Exit code 0]", []]);
  });

  test("outlives commands that would upset a plain pipe to bash", async () => {
    const upsets = [
      "echo 'open",
      "if true; then",
      "cat <<E",
      "exec >/dev/null 2>&1 </dev/zero",
      "break",
      "set -eux",
      "IFS=x",
      "cat",
      "PATH=",
      "printf '\\0\\377'",
    ];
    const { said } = await session(["A=kept", calls(...upsets.map((command) => ["shell", { command }])), 'echo "$A"']);
    expect(said.at(-1)).toBe("kept\n[Exit code 0]");
    expect(said[1]).toMatch(/unexpected EOF[^]*\[Exit code 2\]/);
    expect(said.at(-2)).toBe("\uFFFD\uFFFD\n[Exit code 0]");
  });

  test("F34: a background job lets the call return, is tracked, and ends with the run", async () => {
    const { command, count } = sleeper();
    const { said } = await session([
      `${command} & echo started`,
      "(until [ -e go ]; do sleep 0.01; done; echo late; touch gone) & waiter=$!",
      "touch go; wait $waiter",
    ]);
    expect(said[0]).toMatch(
      new RegExp(`^started\\n\\[Exit code 0\\]\\n\\[Running in the background: \`${command}\` \\(pid \\d+\\)\\]$`),
    );
    expect(said[2]).toMatch(/^late\n[^]*\[No longer running: `\( until/);
    expect(count()).toBe(0);
  });

  test.each(["% | cat", "trap '' TERM HUP INT; setsid nohup % >/dev/null & (% &); %"])(
    "F34: a timeout of %j is reported, and leaves no process",
    async (form) => {
      const { command, count } = sleeper();
      const counts = [];
      const turns = [
        sh("mkdir sub; cd sub; A=1"),
        sh(`echo before; ${form.replaceAll("%", command)}`, { timeoutMs: 500 }),
        sh('echo "$PWD:$A"'),
        "Done",
      ];
      const { start, told, root } = await working(({ step }) => (counts.push(count()), turns[step]));
      await start();
      expect(told()[1]).toMatch(/^before\n\[The command timed out after 0.5 s.*The shell is gone/);
      expect(told()[2]).toBe(`${root}/sub:\n[Exit code 0]`);
      expect(counts).toEqual([0, 0, 0, 0]);
    },
  );

  test("F35: no pager, editor or prompt waits for a person", async () => {
    const place = project({ "long.txt": "line\n".repeat(500), "ask.sh": 'read -p "Sure? " a || exit 7' });
    place.commit();
    for (const [key, value] of [
      ["core.pager", "less"],
      ["core.editor", "vi"],
      ["user.name", "A"],
      ["user.email", "a@example.com"],
    ])
      place.git("config", key, value);
    const { said } = await session(
      ["git --paginate log -p", "git commit --allow-empty", "bash ask.sh", "read a </dev/tty", "node"],
      { place },
    );
    expect(said[0]).toContain(`${"+line\n".repeat(500)}[Exit code 0]`);
    expect(said[1]).toMatch(/empty commit message[^]*\[Exit code 1\]/);
    expect(said.slice(2)).toEqual(["[Exit code 7]", expect.stringContaining("[Exit code 1]"), "[Exit code 0]"]);
  });

  test("tells the model of an exit, of a restart and of a folder that is gone", async () => {
    const { said, root } = await session([
      "mkdir a; cd a",
      "set -e; rmdir ../a; echo last; false; echo never",
      "A=1",
      sh('echo "[$A]"', { restart: true }),
      calls("shell"),
    ]);
    expect(said[1]).toMatch(/^last\n\[The command ended the shell with exit code 1\. The shell is gone/);
    expect(said[2]).toContain(`The folder ${root}/a no longer exists. This one started in ${root}.`);
    expect(said[3]).toMatch(/^\[The shell was restarted\..*\]\n\[\]\n/);
    expect(said[4]).toContain("Give a `command`");
  });

  test("lasts through a wait, and if the process does not, the model is told what is gone", async () => {
    const { command, count } = sleeper();
    const turns = [sh(`mkdir sub; cd sub; A=1; ${command} &`), sh("echo $A; id"), sh('echo "$PWD:$A"; id')];
    const options = { place: project(), store: tempStore(), policy: { ask: ["shell(id)"] } };
    const first = await working(turns, options);
    const waiting = await first.runtime.approve((await first.start()).waits[0].id);
    expect([first.told()[1].split("\n")[0], count()]).toEqual(["1", 1]);
    await first.runtime.close();
    expect(count()).toBe(0);

    const { runtime, told, root } = await working(turns, options);
    await runtime.approve(waiting.waits[0].id);
    expect(told()[2]).toContain(
      `This is a new shell: the earlier one was closed while the run was not active. Its variables, functions and background jobs (\`${command}\`) are gone`,
    );
    expect(told()[2]).toContain(`\n${root}/sub:\n`);
  });

  test("passes on why the sandbox moved a file aside, or ended", async () => {
    const place = project({ ".env": "A=1" });
    const turns = [
      sh("echo x > .envrc; while [ -e .envrc ]; do sleep 0.01; done"),
      sh("touch ready; sleep 300"),
      "Done",
    ];
    const { start, told, at, write, root } = await working(turns, { place });
    const run = start();
    await vi.waitUntil(() => readdirSync(root).includes("ready"), 30_000);
    write("next", "A=2");
    renameSync(at("next"), at(".env"));
    await run;
    expect(told().join("\n")).toMatch(/\.envrc may not be made[^]*sandbox was ended because \S+\.env /);
  });

  test("keeps the head and tail of long output, and stops endless output", async () => {
    const { said, runtime } = await session(["seq 100000", "seq 1000000", "yes", "echo alive"]);
    expect(said[0]).toMatch(/^1\n2\n[^]*Call read_result[^]*\n100000\n\[Exit code 0\]$/);
    const { output } = await runtime.call("desk", "shell", { command: "seq 1000000" });
    expect(output.omittedBytes).toBe(6_888_896 - 2 ** 20);
    expect(output.output).toMatch(/^1\n2\n[^]*\[5,840,320 bytes left out\][^]*\n1000000\n$/);
    expect(said[2]).toContain("printed over 64 MB and was stopped");
    expect(said[3]).toBe("alive\n[Exit code 0]");
  });

  test("lists new files as artifacts, and names images that read_file then shows", async () => {
    const { said, run, model } = await session(
      [
        "echo b >> old; mkdir out; printf abc > out/a.txt; printf '\\x89PNG\\r\\n\\x1a\\n' > out/plot.png",
        calls(["read_file", { path: "out/plot.png" }]),
      ],
      { files: { old: "a" } },
    );
    expect(run.artifacts).toEqual([
      { path: "out/plot.png", bytes: 8 },
      { path: "out/a.txt", bytes: 3 },
    ]);
    expect(said[0]).toContain("[New or changed images, which read_file shows: out/plot.png]");
    expect(model.requests.at(-1).messages.at(-1).results[0].images).toEqual([
      { mediaType: "image/png", data: "iVBORw0KGgo=" },
    ]);
  });
});

test("on the host, a command asks, and is undone like any other", async () => {
  const { start, runtime, root } = await working([sh("touch ran")], { builtins: { sandbox: { backend: "host" } } });
  const { id, waits } = await start();
  expect([waits, readdirSync(root)]).toMatchObject([[{ tool: "shell" }], []]);
  await runtime.approve(waits[0].id);
  expect(readdirSync(root)).toContain("ran");
  await runtime.undo(id);
  expect(readdirSync(root)).not.toContain("ran");
});
