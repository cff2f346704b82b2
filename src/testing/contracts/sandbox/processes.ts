import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Requirements, Scene } from "./scene.ts";

const WAYS = ["background", "orphan", "session"];
/** Processes that leave in each of those ways, ignore polite signals, and write to a file for half a minute. */
const SCATTER = `
beat='trap "" TERM HUP INT; for i in {1..600}; do echo >> $0; sleep 0.05; done'
bash -c "$beat" background &
(bash -c "$beat" orphan &)
set -m; $(command -v setsid) bash -c "$beat" session &>/dev/null &
until ${WAYS.map((way) => `[ -s ${way} ]`).join(" && ")}; do ((SECONDS < 20)) || exit 1; sleep 0.02; done`;

async function assertAllEnded(scene: Scene): Promise<void> {
  const beats = () => WAYS.map((way) => scene.read(way)?.length);
  const before = beats();
  await sleep(300);
  assert.deepEqual(beats(), before);
}

export const PROCESSES: Requirements = {
  async "writes to the workspace, as this user, and gives the program's own output and status"(scene) {
    scene.write({ "sub/old": "old" });
    const script = `pwd; mv old ../moved; mkdir a; echo new > a/b; echo "$A" "$B" >&2; exit 7`;
    const [A, B] = ["it's $HOME", 'two\n"lines"'];
    const result = await scene.run(script, { cwd: scene.path("sub"), env: { A }, options: { env: { A: "lost", B } } });
    assert.deepEqual(result, { stdout: `${scene.path("sub")}\n`, stderr: `${A} ${B}\n`, code: 7 });
    scene.write({ moved: `${scene.read("moved")}, and ${scene.read("sub/a/b")}`, "sub/a/b": "the user may edit it" });
    assert.equal(scene.read("moved"), "old, and new\n");
  },

  async "carries a megabyte of any bytes in and out"(scene) {
    const bytes = Buffer.from(Uint8Array.from({ length: 2 ** 20 }, (_, index) => index % 256));
    const program = await scene.start("cat");
    program.stdin.end(bytes);
    assert.ok(bytes.equals(await buffer(program.stdout)));
  },

  async "passes on no secret from the environment"(scene) {
    scene.write({ "../.bashrc": "export FROM_PROFILE=s3cret" });
    scene.becomeHome();
    scene.setVariable("SOME_API_KEY", "s3cret");
    scene.setVariable("https_proxy", "http://user:s3cret@127.0.0.1:9");
    const others = scene.create({}).confines ? "cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline" : "";
    const seen = await scene.output(`env; ${others}`);
    assert.match(seen, /^PATH=/m);
    assert.doesNotMatch(seen, /s3cret/);
  },

  async "a kill ends the whole process tree within two seconds"(scene) {
    const program = await scene.start(`${SCATTER}; touch ready; sleep 30`);
    await scene.until("all have started", () => scene.read("ready") !== undefined);
    await Promise.race([program.kill(), sleep(2000, undefined, { ref: false })]);
    await assertAllEnded(scene);
    assert.notEqual(await program.exited, 0);
  },

  async "what a program leaves behind ends with it"(scene) {
    assert.equal((await scene.run(SCATTER)).code, 0);
    await assertAllEnded(scene);
  },

  async "reports a limit as enforced exactly when it is"(scene) {
    const report = await scene.create({}).probe();
    assert.ok(report.usable, JSON.stringify(report));
    const { files, network, kill, memory, processes } = report.controls;
    const { confines } = scene.create({});
    assert.deepEqual([files.enforced, network.enforced, kill.enforced], [confines, confines, true]);

    const hold = (mb: number) => `(printf -v text %${mb * 2 ** 20}s x) && echo ${mb}`;
    const held = await scene.output(`${hold(2)}; ${hold(60)}`, { options: { memoryMb: 48 } });
    assert.equal(held, memory.enforced ? "2\n" : "2\n60\n");

    // Bash waits and tries again when a fork fails, so its first complaint is the answer.
    const program = await scene.start("exec 2>&1; for i in {1..60}; do sleep 20 & done; echo all", {
      options: { processes: 40 },
    });
    const first: unknown = await new Promise((resolve) => program.stdout.once("data", resolve).once("end", resolve));
    assert.match(String(first), processes.enforced ? /fork/ : /^all/);
  },
};
