import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { WorkspaceLabels } from "../../src/tools/provenance/workspace-labels.ts";
import { isFull } from "../support/mode.ts";
import { eventsOf } from "../support/runs.ts";
import { canBrowse, drive, site, TELL } from "./support.ts";

const attachment = (name: string, body: string | Buffer) => (response) =>
  void response.writeHead(200, { "content-disposition": `attachment; filename="${name}"` }).end(body);

describe.skipIf(!canBrowse)("files", () => {
  test("an upload is of what the agent may read, as it was approved, and a private file asks whatever stands", async () => {
    const shop = await site({
      "/": `${TELL}<script>const show = async ({ files: [file] }) => tell([file.name, file.type, await file.text()].join(" "))</script>
        <input type="file" aria-label="Receipt" onchange="show(this)"><input id="hid" type="file" hidden onchange="show(this)">
        <button onclick="hid.click()">Attach</button><button onclick="tell('deleted')">Delete</button>`,
    });
    const browser = await drive({ hosts: [shop.host], labels: { private: ["payroll.csv"] } });
    const put = (name, text) => writeFileSync(join(browser.root, name), text);
    for (const name of ["a.txt", "payroll.csv", ".env", "../outside.txt"]) put(name, "one");
    symlinkSync("../outside.txt", join(browser.root, "link.txt"));
    await browser.do("navigate", { url: shop.origin });
    const upload = (name, path) => browser.do("upload", { ref: browser.ref(name), paths: [path] });
    expect((await upload("Receipt", ".env")).text).toContain("is hidden from the agent");
    expect((await upload("Receipt", "link.txt")).text).toContain("leads outside the workspace");
    expect((await upload("Delete", "a.txt")).text).toContain("is not a file field");

    expect((await upload("Receipt", "a.txt")).on.files).toMatchObject([{ path: "a.txt", bytes: 3 }]);
    put("a.txt", "two");
    expect((await browser.approve()).text).toContain("Its target changed");
    await browser.approve({ for: "run" });
    expect((await upload("Attach", "a.txt")).text).not.toContain("file chooser");
    expect((await upload("Receipt", "payroll.csv")).text).toContain("The files hold private data, from `payroll.csv`.");
    expect(shop.told()).toEqual(["a.txt text/plain two", "a.txt text/plain two"]);
  });

  test("a download gets a safe name of its own in the workspace, a checkpoint and an untrusted label", async () => {
    const shop = await site({
      "/": `<a href="/report">Report</a>`,
      "/report": attachment("report.csv", "a,b"),
      "/config": attachment("fairlead.json", "{}"),
    });
    const browser = await drive({ hosts: [shop.host] });
    await browser.do("navigate", { url: shop.origin });
    const { texts } = await browser.batch(
      ["click", { ref: browser.ref("Report") }],
      ["download", {}],
      ["navigate", { url: `${shop.origin}/report` }],
      ["download", {}],
      ["navigate", { url: `${shop.origin}/config` }],
      ["download", {}],
    );
    const paths = ["downloads/report.csv", "downloads/report-2.csv", "downloads/fairlead-2.json"];
    const said = paths.flatMap((path) => ["Use browser_download to save it", `Downloaded ${path} (`]);
    expect(texts).toEqual(said.map((text) => expect.stringContaining(text)));
    const file = join(browser.root, paths[0]);
    expect(readFileSync(file, "utf8")).toBe("a,b");
    const facts = (await eventsOf(browser.runtime, "call.recorded")).map(({ fact }) => fact);
    expect(facts.filter(({ type }) => type === "artifact").map(({ path }) => path)).toEqual(paths);
    expect(facts.filter(({ type }) => type === "checkpoint")).toHaveLength(6);
    const labels = new WorkspaceLabels(browser.place).of(file, [{ content: file }], []);
    expect(labels).toContainEqual({ kind: "untrusted", source: "127.0.0.1 via files" });

    const { run } = await browser.finish();
    await browser.runtime.undo(run.id);
    expect(paths.filter((path) => existsSync(join(browser.root, path)))).toEqual([]);
  });

  test("a read-only run writes no download to the workspace", async () => {
    const shop = await site({ "/report": attachment("report.csv", "a,b") });
    const browser = await drive({ hosts: [shop.host], policy: { mode: "read-only" } });
    const { texts } = await browser.batch(["navigate", { url: `${shop.origin}/report` }], ["download", {}]);
    expect(texts[0]).toContain("The download report.csv is not in the workspace yet");
    expect(texts[1]).toContain("The run is read-only");
    expect(readdirSync(browser.root)).toEqual([]);
  });

  test.runIf(isFull)("a write saves the download that it brings, and one too many is reported", async () => {
    const shop = await site({
      "/": `<form method="post" action="/report"><button>Export</button></form>`,
      "/report": attachment("report.csv", "a,b"),
    });
    const browser = await drive({ hosts: [shop.host], policy: { default: "allow" }, limits: { repeats: 20 } });
    await browser.do("navigate", { url: shop.origin });
    const exported = await browser.do("click", { ref: browser.ref("Export") });
    expect(exported.text).toContain("Downloaded downloads/report.csv");
    const { text } = await browser.batch(
      ...Array.from({ length: 11 }, (_, count) => ["navigate", { url: `${shop.origin}/report?${count}` }]),
    );
    expect(text).toContain("10 others are waiting to be saved");
    expect((await browser.do("download")).text.match(/Downloaded/g)).toHaveLength(10);
  });

  test.runIf(isFull)("a download that is too large, endless, or would leave the workspace is not saved", async () => {
    const shop = await site({
      "/large": attachment("large.bin", Buffer.alloc(51 * 2 ** 20)),
      "/endless": (response) => {
        const pour = () => response.write(Buffer.alloc(2 ** 20));
        response.writeHead(200, { "content-disposition": "attachment" }).on("drain", pour);
        pour();
      },
      "/small": attachment("small.txt", "x"),
    });
    const browser = await drive({ hosts: [shop.host] });
    for (const path of ["/large", "/endless"]) {
      const { texts } = await browser.batch(["navigate", { url: shop.origin + path }], ["wait", { seconds: 2 }]);
      expect(texts.join("\n")).toContain("failed: it is larger than 50 MB");
    }
    expect(existsSync(join(browser.root, "downloads"))).toBe(false);
    mkdirSync(join(browser.folder, "outside"));
    symlinkSync("../outside", join(browser.root, "downloads"));
    expect((await browser.batch(["navigate", { url: `${shop.origin}/small` }], ["download", {}])).text).toContain(
      "leads outside the workspace",
    );
    expect(readdirSync(join(browser.folder, "outside"))).toEqual([]);
  });
});
