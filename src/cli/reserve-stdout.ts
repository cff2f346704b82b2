import { Writable } from "node:stream";

/** Gives the only way to standard output. Whatever else is written there, as by a config or a tool, goes to standard error. */
export function reserveStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  const output = new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, done) });
  process.stdout.on("error", (error) => output.destroy(error));
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return output;
}
