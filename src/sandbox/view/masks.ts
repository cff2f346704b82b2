import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isFolder, orAbsent } from "../lenient-fs.ts";

const MAX_BLANK_BYTES = 2 ** 20;

/**
 * Gives a function that names what to mount over a hidden path. Git takes a tracked file of another size for modified,
 * and will then neither stash nor rebase, so such a file gets as many newlines as it has bytes.
 */
export function masksIn(scratch: string, root: string, gitFolder: string): (path: string) => string {
  let index: Buffer | undefined;
  // An index holds its paths as plain text. A wrong guess costs only some blank lines, and starting git costs time.
  const isTracked = (path: string) =>
    (index ??= readRegular(join(gitFolder, "index"))).includes(`${relative(root, path)}\0`);
  return (path) => {
    if (isFolder(path)) return join(scratch, "empty-folder");
    const size = orAbsent(() => statSync(path).size) ?? 0;
    const blanks = size <= MAX_BLANK_BYTES && isTracked(path) ? size : 0;
    const mask = join(scratch, `blank-${blanks}`);
    writeFileSync(mask, "\n".repeat(blanks));
    return mask;
  };
}

function readRegular(path: string): Buffer {
  return orAbsent(() => (statSync(path).isFile() ? readFileSync(path) : undefined)) ?? Buffer.alloc(0);
}
