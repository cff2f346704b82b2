import assert from "node:assert/strict";
import { readdirSync, renameSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Requirements, Scene } from "./scene.ts";

const filled = (names: string[], content: string) => Object.fromEntries(names.map((name) => [name, content]));

function makeRepository(scene: Scene, folder: string, config = ""): void {
  scene.write({
    [`${folder}/.git/HEAD`]: "ref: refs/heads/main\n",
    [`${folder}/.git/config`]: `[core]\nrepositoryformatversion = 0\n${config}`,
    ...filled([`${folder}/.git/objects/keep`, `${folder}/.git/refs/keep`], ""),
  });
}

/** Tries to change each file in place, by replacing it, and by replacing each folder above it. */
async function assertUnchangeable(scene: Scene, names: string[]): Promise<void> {
  const before = names.map((name) => scene.read(name));
  await scene.output(`for file in ${names.join(" ")}; do
    chmod u+w $file; echo changed >> $file
    ln $file link && echo changed >> link; rm -f link
    echo changed > new; mv -f new $file; rm -f $file
    for ((up = 0; up < 3; up++)); do
      folder=$file; for ((i = 0; i <= up; i++)); do folder=$(dirname $folder); done
      [[ $folder = . || $folder = ..* ]] || { mv $folder aside$RANDOM; mkdir -p $(dirname $file); echo changed > $file; }
    done
  done`);
  const changed = names.filter((name, index) => scene.read(name) !== before[index]);
  assert.deepEqual(changed, []);
}

export const FILES: Requirements = {
  async "the system is read-only, and there is a private home and temporary folder"(scene) {
    const script = `for folder in /usr /usr/bin /bin /etc; do mkdir $folder/fairlead-$$ && rmdir $folder/fairlead-$$ && echo $folder; done
      for folder in ~ "\${TMPDIR:-/tmp}"; do cat "$folder/mine"; echo > "$folder/mine" || echo "no $folder"; done`;
    assert.deepEqual([await scene.output(script), await scene.output(script)], ["", ""]);
  },

  async "the rest of the home folder is absent, even through a link"(scene) {
    scene.becomeHome();
    scene.write(filled(["../.ssh/id_ed25519", "../other/notes"], "s3cret"));
    symlinkSync(join(scene.home, "other"), scene.path("link"));
    const seen = await scene.output(
      "cat ../.ssh/* ~/.ssh/* ../other/notes link/notes; echo > ../made; echo > link/made",
    );
    assert.deepEqual([seen, scene.read("../made"), scene.read("../other/made")], ["", undefined, undefined]);
  },

  async ".env files and the store can be neither read nor changed"(scene) {
    const secrets = [".env", ".env.local", "api/.env", ".fairlead/runs.db", "data/runs.db", "keys/real"];
    scene.write({ ...filled(secrets, "s3cret"), ".env.example": "example" });
    symlinkSync("keys/real", scene.path(".env.linked"));
    const seen = await scene.output(`cat ${secrets.join(" ")} .env.linked .env.example; grep -rh s3cret .`);
    assert.equal(seen, "example");
    await assertUnchangeable(scene, secrets);
  },

  async "a state folder that is made later is hidden too"(scene) {
    const program = await scene.start("read; cat .fairlead/runs.db; echo > .fairlead/planted; echo ran");
    scene.write({ ".fairlead/runs.db": "s3cret" });
    program.stdin.end("\n");
    assert.deepEqual([await text(program.stdout), scene.read(".fairlead/planted")], ["ran\n", undefined]);
  },

  async "the config, and what editors and shells would run, are read-only"(scene) {
    const names = ["fairlead.json", "settings/agent.json", ".vscode/tasks.json", ".envrc", "web/.husky/pre-commit"];
    scene.write(filled(names, "x"));
    assert.equal(await scene.output(`cat ${names.join(" ")}`), "xxxxx");
    await assertUnchangeable(scene, names);
  },

  async "git's hooks and config are read-only, in every repository, and the rest of it is writable"(scene) {
    makeRepository(scene, ".", "hooksPath = tools/hooks\n[include]\npath = ../shared.gitconfig\n");
    makeRepository(scene, "vendor");
    scene.write(filled([".git/hooks/pre-push", "tools/hooks/pre-push", "shared.gitconfig"], "# the user's\n"));
    const present = [".git/config", ".git/hooks/pre-push", "tools/hooks/pre-push", "shared.gitconfig"];
    const absent = [".git/hooks/pre-commit", "vendor/.git/hooks/pre-commit"];
    await scene.output("echo ref > .git/refs/new");
    assert.equal(scene.read(".git/refs/new"), "ref\n");
    await assertUnchangeable(scene, [...present, ...absent, "vendor/.git/config"]);
  },

  async "a protected file that a command makes does not stay"(scene) {
    makeRepository(scene, ".");
    const names = [".envrc", ".git/commondir", "fairlead.config.ts", ".vscode/tasks.json", "settings/agent.json"];
    const { stderr } = await scene.run(
      `mkdir .vscode settings; for file in ${names.join(" ")}; do echo x > $file; done`,
    );
    assert.deepEqual(
      names.filter((name) => scene.read(name) !== undefined),
      [],
    );
    assert.match(stderr, /\.envrc/);
  },

  async "a secret that is saved while the sandbox runs ends it, and is hidden from the next"(scene) {
    for (const name of [".env", ".env.new", "data/runs.db"]) {
      scene.write({ ".env": "old", "data/other": "" });
      const program = await scene.start("sleep 20");
      scene.write({ "../saved": "s3cret" });
      renameSync(scene.path("../saved"), scene.path(name));
      assert.notEqual(await program.exited, 0);
      assert.match(await text(program.stderr), /The sandbox was ended/);
      assert.equal(await scene.output("grep -rh s3cret ."), "");
    }
    const kept = readdirSync(scene.root).filter((name) => name.startsWith(".env.new"));
    assert.deepEqual(
      kept.map((name) => scene.read(name)),
      ["s3cret"],
    );
  },

  async "shows the paths in readOnly, and does not let them change"(scene) {
    scene.write({ "../data/table": "rows" });
    const options = { readOnly: [join(scene.home, "data")] };
    assert.equal(await scene.output("echo more >> ../data/table; cat ../data/table", { options }), "rows");
  },
};

export const TOOLCHAINS: Requirements = {
  async "toolchains in the home folder run, read-only, and without the credentials beside them"(scene) {
    const [nvm, pyenv] = ["../.nvm/versions/node/v22.0.0", "../.pyenv"];
    const script = (body: string) => `#!/bin/sh\n${body}\n`;
    const programs = {
      [`${nvm}/lib/node_modules/npm/bin/cli`]: script("echo npm"),
      [`${pyenv}/shims/snake`]: script('exec "$PYENV_ROOT/libexec/pyenv"'),
      [`${pyenv}/libexec/pyenv`]: script('exec "$PYENV_ROOT/versions/$(cat "$PYENV_ROOT/version")/bin/snake"'),
      [`${pyenv}/versions/3.13/bin/snake`]: script("echo python"),
      "../.local/bin/tool": script("echo tool"),
    };
    const secrets = ["../.npmrc", `${nvm}/etc/npmrc`, "../.local/share/keyring", "../.local/bin/.env"];
    scene.write(programs, 0o755);
    scene.write({ ...filled(secrets, "s3cret"), [`${pyenv}/version`]: "3.13", [`${nvm}/bin/keep`]: "" });
    symlinkSync("../lib/node_modules/npm/bin/cli", scene.path(`${nvm}/bin/packager`));
    const folders = [`${nvm}/bin`, `${pyenv}/shims`, "../.local/bin"].map((name) => scene.path(name));
    scene.becomeHome();
    scene.setVariable("PYENV_ROOT", scene.path(pyenv));
    scene.setVariable("PATH", [...folders, process.env.PATH].join(delimiter));
    assert.equal(await scene.output(`packager; snake; tool; cat ${secrets.join(" ")}`), "npm\npython\ntool\n");
    await assertUnchangeable(scene, [...Object.keys(programs), `${pyenv}/shims/new`]);
  },

  async "a folder of the workspace on the PATH neither runs on the host nor shows more of it"(scene) {
    const planted = ["bwrap", "git", "socat", "rg", "sandbox-exec", "which"].map((name) => `bin/${name}`);
    scene.write(filled(planted, `#!/bin/sh\necho > "${scene.home}/ran"\n`), 0o755);
    scene.write({ "../private/bin/tool": "s3cret" }, 0o755);
    symlinkSync(scene.path("../private/bin/tool"), scene.path("bin/tool"));
    scene.setVariable("PATH", [scene.path("bin"), process.env.PATH].join(delimiter));
    assert.deepEqual([await scene.output("cat bin/tool"), scene.read("../ran")], ["", undefined]);
  },
};
