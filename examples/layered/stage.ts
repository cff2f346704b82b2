// Sets the agent up in a temporary folder, as its owner would: the config, a .env, a clone and a key.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "fairlead/client";
import { fairlead, type Place, serve } from "./command.ts";
import { startScriptedModel } from "./scripted-model.ts";
import { startWorld } from "./world/index.ts";

export type Stage = Awaited<ReturnType<typeof setStage>>;

/** Whatever it starts or writes, it gives `defer` the means to remove. */
export async function setStage(defer: Place["defer"]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "layered-")));
  defer(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const folderFor = (name: string) => (mkdirSync(join(root, name)), join(root, name));
  // A killed server cannot remove its temporary files.
  const env = { ...process.env, TMPDIR: folderFor("tmp") };

  const port = await freePort();
  const world = await startWorld({ folder: folderFor("world"), env, defer }, `127.0.0.1:${port}`);
  const model = await startScriptedModel();
  defer(() => model.close());

  const place = { folder: folderFor("agent"), env, defer };
  const variables = Object.entries({ ...world.variables, MODEL_URL: model.url });
  cpSync(join(import.meta.dirname, "fairlead.yaml"), join(place.folder, "fairlead.yaml"));
  writeFileSync(join(place.folder, ".env"), variables.map(([name, value]) => `${name}=${value}\n`).join(""));
  world.git(["clone", ".", join(place.folder, "checkout")]);

  const [server, { token }] = await Promise.all([
    serve(place, port),
    fairlead<{ token: string }>(place, "keys", "create", "operator", "--role", "approve"),
  ]);
  return { root, world, model, place, port, server, client: createClient({ url: server.url, token }) };
}

/** The carrier must be told the port beforehand. These are below the ones that the system hands out, so it stays free. */
async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(20_000, 30_000);
    const probe = createServer().listen(port, "127.0.0.1");
    try {
      await once(probe, "listening");
      await once(probe.close(), "close");
      return port;
    } catch (error) {
      if (!(error instanceof Error && "code" in error && error.code === "EADDRINUSE")) throw error;
    }
  }
}
