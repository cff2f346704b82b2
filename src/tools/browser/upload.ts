import { hash } from "node:crypto";
import { constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { sourcesOf } from "../../core/labels.ts";
import { plural } from "../../core/text.ts";
import { existing, explainFileError, locate } from "../files/locate.ts";
import { takeLabels } from "../provenance/carry.ts";
import { placeOf, WorkspaceLabels } from "../provenance/workspace-labels.ts";
import { CHOOSER } from "./browser.ts";
import { write } from "./judge.ts";
import { checkEnabled, click } from "./pointer.ts";
import { sight } from "./sight.ts";
import { boxOf, labelOf, targetAt } from "./targets.ts";
import type { Plan, StepOf, Turn } from "./turn.ts";
import { namesAnAction } from "./wording.ts";

const MAX_MB = 25;
const CHOOSER_MS = 4000;

/** The browser cannot see the workspace. It is handed the very bytes whose digest was approved. */
export async function planUpload(turn: Turn, { ref, paths }: StepOf<"upload">): Promise<Plan> {
  const { browser, context, tab } = turn;
  const { files, labels } = await readFiles(turn, paths);
  const target = await targetAt(turn, { ref });
  checkEnabled(target);
  const isField = target.kind === "file";
  // Otherwise leave to upload would be leave to press anything.
  if (!isField && (target.isSubmit || target.isMarkedToSend || namesAnAction(target.name)))
    throw new ToolError(`${labelOf(target)} is not a file field. Give the ref of one.`, { kind: "input" });
  if (isField && files.length > 1 && !(await target.control.evaluate((field) => field.matches("[multiple]"))))
    throw new ToolError(`${labelOf(target)} takes one file.`, { kind: "input" });

  const { on, ...rest } = sight(turn, target, {
    ...write("It gives files of the workspace to the page."),
    submits: true,
  });
  const listed = files.map(({ path, buffer }) => ({ path, bytes: buffer.length, sha256: hash("sha256", buffer) }));
  // The outward guard goes by what the run has read, which these files need not be among.
  const secret = sourcesOf(labels, "private").map((source) => `\`${source}\``);
  const guard = secret.length > 0 ? `The files hold private data, from ${secret.join(", ")}.` : undefined;
  return {
    sighting: { ...rest, on: { ...on, files: listed }, guard },
    summary: `Upload ${files.map(({ path }) => path).join(", ")} to ${labelOf(target)}`,
    box: () => boxOf(target),
    async run(signal) {
      // The page can now show what is in them.
      await takeLabels(context, labels);
      // Playwright takes an empty type as leave to go by the name.
      const payloads = files.map(({ path, buffer }) => ({ name: basename(path), mimeType: "", buffer }));
      if (isField) await target.control.setInputFiles(payloads, { signal });
      else {
        const opening = tab.page.waitForEvent("filechooser", { timeout: CHOOSER_MS }).catch(() => {});
        await click(turn, target, signal);
        const chooser = await opening;
        browser.news.notes.delete(CHOOSER);
        if (!chooser) throw new Error(`${labelOf(target)} was pressed, but opened no file chooser.`);
        if ((await chooser.element().ownerFrame()) !== target.frame)
          throw new Error("Another frame opened the chooser.");
        await chooser.setFiles(payloads, { signal });
      }
      return { said: `Gave ${plural(files.length, "file")} to ${labelOf(target)}.` };
    },
  };
}

async function readFiles({ browser: { setup }, context }: Turn, paths: string[]) {
  await setup.workspace.tie(context);
  const boundary = await setup.workspace.boundary(context);
  const places = await Promise.all(paths.map((path) => locate(boundary, path, "read").catch(explainFileError)));
  const folder = places.find((place) => !existing(place).isFile());
  if (folder) throw new ToolError(`${folder.name} is not a file.`, { kind: "input" });
  if (places.reduce((bytes, place) => bytes + existing(place).size, 0) > MAX_MB * 2 ** 20)
    throw new ToolError(`One upload takes at most ${MAX_MB} MB.`, { kind: "input" });
  const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const files = await Promise.all(
    places.map(async ({ name, real }) => ({
      path: name,
      buffer: await readFile(real, { flag }).catch(explainFileError),
    })),
  );
  const ledger = new WorkspaceLabels(placeOf(setup.place, context), boundary.root);
  return { files, labels: places.flatMap(({ real }) => ledger.of(real, [{ content: real }], context.labels)) };
}
