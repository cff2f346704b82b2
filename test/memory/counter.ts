// Adds one to a note so many times, trying again whenever another process got there first.
import { FolderNotes } from "../../src/tools/memory/folder-notes.ts";

const [folder = "", times] = process.argv.slice(2);
const notes = new FolderNotes(folder);
process.stdout.write("ready");
await new Promise((resolve) => process.stdin.on("end", resolve).resume());
for (let done = 0; done < Number(times);) {
  const { file, text, version } = await notes.get("count");
  if (await notes.swap({ file, from: version, to: String(Number(text) + 1) }, new AbortController().signal)) done++;
}
