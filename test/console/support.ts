import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createRuntime } from "../../src/index.ts";
import { createClient } from "../../src/server/client.ts";

const BIN = join(import.meta.dirname, "../../bin/fairlead.js");
const CART =
  "export function total(items) {\n  return items.reduce((sum, { price, quantity }) => sum + price, 0);\n}\n";
const WAREHOUSE = `<body style="font:15px sans-serif;margin:40px;background:#eee"><h2>Shipment 5521</h2><p>Dana Whitlock, 4 Quay Lane<p>1 parcel, not collected
  <button style="position:absolute;left:40px;top:200px;width:160px;height:40px">Void shipment</button>`;

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

/** The scene's config under a real `fairlead serve`, in a folder of its own. */
export async function startScene(browser) {
  const folder = mkdtempSync(join(tmpdir(), "fairlead-scene-"));
  mkdirSync(join(folder, "work"));
  writeFileSync(join(folder, "work/cart.mjs"), CART);
  const warehouse = await browser.newPage({ viewport: { width: 640, height: 280 } });
  await warehouse.setContent(WAREHOUSE);
  await warehouse.screenshot({ path: join(folder, "screen.png") });
  await warehouse.close();

  let child;
  async function serve(port, env = {}) {
    const args = [
      BIN,
      "serve",
      "--port",
      port,
      "--json",
      "--config",
      join(import.meta.dirname, "scene/fairlead.config.ts"),
    ];
    child = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, SCENE: folder, ...env } });
    let log = "";
    child.stderr.on("data", (data) => (log = (log + data).slice(-4000)));
    const failed = once(child, "exit").then(() => Promise.reject(new Error(log)));
    failed.catch(() => {});
    return JSON.parse((await Promise.race([once(child.stdout, "data"), failed]))[0]);
  }
  const stop = async (signal) => child.exitCode === null && child.kill(signal) && once(child, "exit");

  const { url, console: link } = await serve("0");
  const store = await createRuntime({ store: join(folder, "state/fairlead.db") });
  async function as(principal, ...roles) {
    const { token, key } = await store.keys.create({ principal, roles });
    return Object.assign(createClient({ url, token }), { token, key });
  }
  const [chat, admin] = [await as("web-chat", "run"), await as("root", "admin")];

  return {
    url,
    link,
    folder,
    store,
    admin,
    as,
    /** A run of another principal, once it rests. */
    start: (prompt, options = {}) => chat.start({ agent: "support", prompt, wait: 60, ...options }),
    /** An event by hand, once its first attempt is over. */
    async fire(trigger, event) {
      const { id } = await admin.fire(trigger, event);
      for (; ; await setTimeout(20)) {
        const delivery = await admin.delivery(id);
        if (delivery.status === "handled" || delivery.failures > 0) return delivery;
      }
    },
    /** Posts an event to a webhook, signed. */
    post(trigger, event) {
      const body = JSON.stringify(event);
      const headers = { "x-signature": createHmac("sha256", "the-scene's-secret").update(body).digest("hex") };
      return fetch(`${url}/hooks/${trigger}`, { method: "POST", headers, body });
    },
    effects: () =>
      existsSync(join(folder, "effects"))
        ? readFileSync(join(folder, "effects"), "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
    kill: () => stop("SIGKILL"),
    restart: (env) => serve(new URL(url).port, env),
    /** Leaves nothing waiting, and no effect on record. */
    async clear() {
      for (const item of (await admin.inbox()).items)
        await (item.kind === "unsettled"
          ? admin.settle(item.id, { happened: true })
          : admin.cancel(item.run.id, { wait: 10 }));
      for (const { id } of (await admin.approvals()).items) await admin.revokeApproval(id);
      rmSync(join(folder, "effects"), { force: true });
    },
    async close() {
      await stop("SIGTERM");
      await store.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
