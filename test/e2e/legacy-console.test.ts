import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { createRuntime } from "../../src/index.ts";
import { hasProgram } from "../support/programs.ts";
import { tempFolder } from "../support/runs.ts";

const EXAMPLE = join(import.meta.dirname, "../../examples/legacy-console");

test.runIf(hasProgram("chromium", "apt-get install chromium") && hasProgram("bwrap", "apt-get install bubblewrap"))(
  "the legacy console example signs in, works in frames, and voids one shipment once a person has agreed",
  { timeout: 120_000 },
  async () => {
    const folder = tempFolder();
    const warehouse = spawn(process.execPath, [join(EXAMPLE, "warehouse.ts"), "0", join(folder, "warehouse.db")]);
    onTestFinished(() => void warehouse.kill());
    process.env.WAREHOUSE_URL = String((await once(warehouse.stdout, "data"))[0]).trim();
    using database = new DatabaseSync(join(folder, "warehouse.db"), { readOnly: true, timeout: 5000 });
    const voids = () => database.prepare("SELECT id, voids FROM shipments WHERE status = 'void'").all();

    const { runtimeOptions } = await loadConfig({
      file: join(EXAMPLE, "fairlead.config.ts"),
      cwd: folder,
      env: process.env,
    });
    await using runtime = await createRuntime({ ...runtimeOptions, store: ":memory:" });
    const pressing = await runtime.run("default", "Void shipment 5521");
    expect(pressing.waits).toMatchObject([
      { tool: "browser_click", hasScreenshot: true, input: { on: { role: "button", name: "Void" } } },
    ]);
    expect(JSON.stringify(pressing.waits[0].input)).toContain("Dana Whitlock");

    const confirming = await runtime.approve(pressing.waits[0].id);
    expect(confirming.waits).toMatchObject([{ tool: "browser_dialog" }]);
    expect(voids()).toEqual([]);

    expect(await runtime.approve(confirming.waits[0].id)).toMatchObject({
      status: "done",
      text: "Shipment 5521 is void.",
      unsettled: [],
    });
    expect(voids()).toEqual([{ id: 5521, voids: 1 }]);
    expect(JSON.stringify(await runtime.audit.events(pressing.id))).not.toContain("crane-and-pallet");
  },
);
