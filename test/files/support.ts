import { working } from "../workspace/support.ts";

/** A project whose file tools are called one at a time, through the gate. `say` gives a call's text, or why it failed. */
export async function withFiles(files = {}, { builtins = {}, ...options } = {}) {
  const made = await working([], { files, builtins: { use: ["files"], ...builtins }, ...options });
  const call = (tool, input) => made.runtime.call("desk", tool, input);
  const say = async (tool, input) => {
    const { status, text, reason, waits } = await call(tool, input);
    return status === "done" ? text : `${status}: ${reason ?? waits[0].reason}`;
  };
  return { ...made, call, say };
}

export const bytes = (text) => Buffer.from(text, "latin1");
export const utf16le = (text) => Buffer.from(text, "utf16le");
export const utf16be = (text) => utf16le(text).swap16();
