import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agent, createRuntime } from "../../src/index.ts";
import { rulesPolicy } from "../../src/policies/rules.ts";
import { calls, open, results, spy } from "../support/runs.ts";

// No command here is ever run: `shell` is a stand-in that only records its input.

async function decision(rules, command, more = {}) {
  const policy = rulesPolicy(rules);
  const call = { tool: "shell", originalName: "shell", effect: "write", input: { command, ...more } } as never;
  const reason = await policy.forbid!(call);
  return reason ? { action: "deny", reason } : ((await policy.judge!(call)) ?? { action: "ask", reason: "" });
}

const actionOf = async (rules, command, more = {}) => (await decision(rules, command, more)).action;
const shell = (...patterns) => patterns.map((pattern) => `shell(${pattern})`);
const NO_MERGE = { allow: ["shell"], deny: shell("git merge *") };

test.each([" && ", "; ", "\n"])("F32: a denied command after %j stops the whole line", async (joint) => {
  const tool = spy();
  const { start, model } = await open([calls(["shell", { command: `git switch main${joint}git merge topic` }]), "ok"], {
    tools: { shell: tool },
    policy: { allow: shell("git *"), deny: shell("git merge *") },
  });
  await start();
  expect(tool.inputs).toEqual([]);
  expect(results(model)[0]).toContain("The rule `shell(git merge *)` forbids it: it matches `git merge topic`.");
});

test.each([
  ["ask", "local", "No rule allows `sort -u`, and the policy's default is to ask."],
  [undefined, "write", "No rule allows `sort -u`."],
])("F33: with the default %s, a %s asks about the unlisted command only", async (fallback, effect, reason) => {
  const policy = { allow: shell("cd *", "grep *", "head *"), default: fallback as never };
  await using runtime = await createRuntime({
    store: ":memory:",
    agents: [agent({ name: "a", tools: { shell: spy({ effect }) }, policy })],
  });
  const command = 'cd src && grep -E "cat|dog" pets.txt | head -3';
  expect((await runtime.call("a", "shell", { command })).status).toBe("done");
  expect((await runtime.call("a", "shell", { command: `${command} | sort -u` })).waits).toMatchObject([{ reason }]);
  expect((await runtime.tools("a")).tools).toMatchObject([
    { action: "ask", exceptions: policy.allow.map((rule) => `allow ${rule}`) },
  ]);
});

describe("a deny rule", () => {
  test.each([
    "git merge",
    "true || git merge x &",
    "f() { git merge x; }",
    "case a in a) git merge x;; esac",
    "echo `git merge x`",
    "cat <<E\n$(git merge x)\nE",
    "A=(1 $(git merge x))",
    'echo "${a:-$(git merge x)}"',
    "[[ -n $(git merge x) ]]",
    "echo > $(git merge x)",
    "coproc git merge x",
    "X=1 Y=$z git merge x",
    "env -i -u A X=1 git merge x",
    "time -p git merge x",
    "command -p exec -a n nice -n 5 nohup git merge x",
    "timeout --signal KILL -k1 5 git merge x",
    "sudo -Eu root -- git merge x",
    "ls | xargs -n 1 git merge",
    String.raw`find . -exec git merge {} \;`,
    "bash -o pipefail -ec 'ls; git merge x'",
    "sh <<'E'\ngit merge $x\nE",
    "bash <<< 'git merge x'",
    "eval git 'merge x'",
    "trap 'git merge x' EXIT",
    "alias m='git merge'",
    "su root -c 'git merge x'",
    "flock f -c 'git merge x'",
    "watch -n 1 'git merge x'",
    "/usr/bin/env ./git merge x",
    '"$HOME/bin/git" merge x',
    String.raw`g\it 'mer'"ge" x`,
    String.raw`$'g\x69t' merge`,
    "gi\\\nt merge",
    'git -C "$dir" -c a=b --no-pager --git-dir .git merge x',
    ">/dev/null git 2>&1 merge",
  ])("matches %j", async (command) => {
    expect((await decision(NO_MERGE, command)).reason).toContain("forbids it: it matches");
  });

  test.each([
    "$cmd",
    '"$cmd" merge',
    '"$wrapper" git merge',
    'git "$verb" x',
    "git m$rest",
    'git "$@"',
    "git -C $dir log",
    "gi? merge",
    "/usr/bin/g* merge",
    '"./b$rest" merge',
    "git {merge,x}",
    "{git,merge}",
    'eval "$x"',
    'bash -c "$x"',
    "echo x | sh",
    "source <(echo x)",
    "ls | xargs git",
    "ls | xargs -I% git % x",
    "env -S 'git merge'",
    "git -c alias.m=merge m",
    "echo $(( 'a[$(git merge)]' ))",
    'echo "${x@P}"',
    'echo "open',
    "echo $(if)",
    "ls\0",
    ["git", "merge"],
  ])("could match %j", async (command) => {
    expect((await decision(NO_MERGE, command)).reason).toContain("forbids it: it could match");
  });

  test.each([
    'ls "$dir" $more *',
    "echo 'git merge x' # ; git merge",
    "cat <<'E'\n$(git merge x)\nE",
    "git merge-base a b",
    'git commit -m "merge $x"',
    "git log merge",
    'git -C "$dir" log',
    'git "log$x"',
    "timeout 5 echo git merge",
    "command -v git merge",
    'env X="$y" ls',
    '"$HOME/bin/tool" merge',
    "bash build.sh",
    "ls | xargs grep merge",
    "[ -f x ] && echo $((1 + $(wc -l < x)))",
    "",
    undefined,
  ])("leaves %j alone", async (command) => {
    expect(await actionOf(NO_MERGE, command)).toBe("allow");
  });

  test.each([
    ["git push*", "git push origin main", "deny"],
    ["git push * --force *", "git push origin --force", "deny"],
    ["git push * --force *", "git push origin", "allow"],
    ["* > /etc/*", "{ echo a; } >> /etc/hosts", "deny"],
    ["* > /etc/*", "cat < /etc/hosts > out", "allow"],
    ["cat *.pem", "cat *.txt", "allow"],
    ["cat *.pem", "cat key.*", "deny"],
  ])("%j on %j: %s", async (pattern, command, wanted) => {
    expect(await actionOf({ default: "allow", deny: shell(pattern) }, command)).toBe(wanted);
  });
});

describe("allow rules", () => {
  const rules = { allow: shell("git status *", "echo *", "cat *", "eval *", "npm test") };

  test.each([
    "git status",
    "'git' \"status\" -s",
    'echo "$(git status)" $x *.ts | cat',
    "(npm test 2>&1 >/dev/null) && echo a >&2",
    'for f in *.ts; do cat "$f"; done',
    "cat < notes.txt <<E\nrm x\nE",
    "cat < <(git status)",
  ])("cover %j", async (command) => {
    expect(await actionOf(rules, command)).toBe("allow");
  });

  test.each([
    "git statusx",
    "'git status'",
    "npm test --watch",
    "npm test $x",
    "git $x",
    "echo $(rm x)",
    "PATH=. git status",
    "PATH=.; git status",
    "for PATH in .; do git status; done",
    "./git status",
    "sudo git status",
    "time git status",
    "git -c core.pager=x status",
    "echo a > f",
    "echo a >& f",
    "cat <> f",
    "> f",
    "{ echo a; } >> f",
    "echo a; case a in esac > f",
    "cat < /dev/tcp/host.invalid/80",
    'cat < "$f"',
    'eval "$x"',
    "echo 'open",
    "# nothing",
    undefined,
  ])("do not cover %j", async (command) => {
    expect(await actionOf(rules, command)).toBe("ask");
  });

  test.each([
    ["CI=* npm *", "CI=$x npm test", "allow"],
    ["CI=1 *", "CI=1 PATH=. npm test", "ask"],
    ["timeout * npm test", "timeout 5 npm test", "allow"],
    ["./build.sh", "./build.sh", "allow"],
    ["echo * > out/*", "echo a > out/a.txt", "allow"],
    ["echo * > out/*", "echo a > out/../a.txt", "ask"],
    ["echo * > out/*", "echo a > out/a 2> log", "ask"],
    ["echo '*'", "echo a", "ask"],
    ["*", "$x", "ask"],
  ])("%j on %j: %s", async (pattern, command, wanted) => {
    expect(await actionOf({ allow: shell(pattern) }, command)).toBe(wanted);
  });
});

test("an ask rule outranks an allow, and a rule's condition must hold beside its command", async () => {
  const rules = {
    allow: [{ tool: "sh*(git *)", when: { folder: "a" } }],
    ask: [{ tool: "shell(git commit *)", when: { quiet: true }, reason: "Commits are signed." }],
  };
  expect(await actionOf(rules, "git commit", { folder: "a" })).toBe("allow");
  expect(await actionOf(rules, "git commit", { folder: "b" })).toBe("ask");
  expect((await decision(rules, "git add . && git commit", { folder: "a", quiet: true })).reason).toBe(
    "The rule `shell(git commit *) when quiet = true` asks first: it matches `git commit`. Commits are signed.",
  );
});

test.each([
  ["characters long", `echo ${"a".repeat(200_000)}`],
  ["nested too deeply", `${"echo $(".repeat(70)}echo${")".repeat(70)}`],
  ["nesting depth", `${"echo $(".repeat(5000)}echo${")".repeat(5000)}`],
  ["nested too deeply", `${"eval ".repeat(70)}echo`],
  ["too intricate", `sudo ${'"$a" '.repeat(40)}`],
])("a line over a limit is not understood: %s (%#)", async (why, command) => {
  expect((await decision({ allow: shell("*") }, command)).reason).toContain(why);
  expect(await actionOf(NO_MERGE, command)).toBe("deny");
});

test("in any nesting, a denied command is found and a harmless one is not mistaken for it", async () => {
  const quote = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const prefixes = ["X=1", "env X=1", "command", "nice -n 1", "nohup", "timeout 5", "sudo -u a", "xargs"];
  const nestings: ((inner: string, depth: number) => string)[] = [
    (inner) => `true && ${inner}`,
    (inner) => `ls | ${inner}\nls`,
    (inner) => `( ${inner}\n) &\nwait`,
    (inner) => `{ ${inner}\n} 2>&1`,
    (inner) => `if true; then ${inner}\nfi`,
    (inner) => `for a in b; do ${inner}\ndone`,
    (inner) => `while ${inner}\ndo :; done`,
    (inner) => `case a in a) ${inner}\n;; esac`,
    (inner) => `f() { ${inner}\n}`,
    (inner) => `echo "$( ${inner}\n)"`,
    (inner) => `A=\${b:-$( ${inner}\n)}`,
    (inner) => `cat <( ${inner}\n)`,
    (inner) => `echo \`${inner.replace(/[\\`$]/g, "\\$&")}\n\``,
    (inner, depth) => `{ cat <<E${depth}\n$( ${inner}\n)\nE${depth}\n}`,
    (inner) => `eval ${quote(inner)}`,
    ...prefixes.map((prefix) => (inner) => `${prefix} bash -c ${quote(inner)}`),
  ];
  const names = fc.constantFrom("git", "'git'", String.raw`g\it`, "/usr/bin/git", "git -C dir");
  const layers = fc.array(fc.constantFrom(...nestings), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("", ...prefixes), names, layers, async (prefix, name, chosen) => {
      const line = (verb) => chosen.reduce((inner, nest, depth) => nest(inner, depth), `${prefix} ${name} ${verb} x`);
      expect((await decision(NO_MERGE, line("merge"))).reason, line("merge")).toContain("forbids it: it matches");
      expect(await actionOf(NO_MERGE, line("log")), line("log")).toBe("allow");
    }),
    { seed: 32, numRuns: 500 },
  );
});
