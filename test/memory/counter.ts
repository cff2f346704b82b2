// Adds one to a note so many times, trying again whenever another process got there first.
import { Notes } from "../../src/tools/memory/notes.ts";
import { swap } from "../../src/tools/memory/swap.ts";

const [folder = "", times] = process.argv.slice(2);
const notes = new Notes(folder);
process.stdout.write("ready");
await new Promise((resolve) => process.stdin.on("end", resolve).resume());
for (let done = 0; done < Number(times);) {
  const { file, text, version } = notes.get("count");
  if (await swap(notes, { file, from: version, to: String(Number(text) + 1) }, new AbortController().signal)) done++;
}
