import { ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import { newName } from "./names.ts";
import { contentOf, type Note, type Notes, versionOf } from "./notes.ts";
import { holdsSecret } from "./secrets.ts";

const MAX_NOTES = 1000;
const KEY = "memory.change";

/** What a call is about to do to a file. `null` is no file. */
type Change = {
  file: string;
  /** Versions. */
  from: string | null;
  to: string | null;
  /** The text to put back. The journal redacts it. */
  earlier: string | null;
};

export async function save(
  notes: Notes,
  { name, text, replaces }: { name: string; text: string; replaces?: string },
  context: ToolContext,
): Promise<string> {
  if (holdsSecret(name, context) || holdsSecret(text, context)) {
    throw new ToolError("Not saved: the note holds a credential. Say where it is kept, and leave its value out.");
  }
  if (text.trim() === "" || text.includes("\0")) {
    throw new ToolError("A note must be text, and not empty. To remove one, use forget_memory.", { kind: "input" });
  }
  const content = `${text.toWellFormed().trim()}\n`;
  const old = await notes.find(name);
  const title = old?.name ?? newName(name);
  const saved = `Saved \`${title}\`, as version ${versionOf(content)}.`;
  if (old?.version === versionOf(content)) return saved;
  if (old && old.version !== replaces) throw conflict(title, replaces ? "has changed since that version" : "exists");
  if (!old && (await notes.files()).size >= MAX_NOTES) {
    throw new ToolError(`The memory is full, at ${plural(MAX_NOTES, "note")}. Merge some, or forget one.`);
  }
  const isDone = await change(notes, old?.file ?? `${title}.md`, old, content, context);
  if (!isDone) throw conflict(title, "was changed just now");
  return saved;
}

function conflict(name: string, state: string): ToolError {
  return new ToolError(
    `Not saved: the note \`${name}\` ${state}. Read it, keep what still holds, and give its version as \`replaces\`.`,
  );
}

export async function forget(notes: Notes, name: string, context: ToolContext): Promise<string> {
  // An earlier attempt at this call may have got as far as removing it.
  if (changeBy(context, context.callId) && !(await notes.find(name))) return `Forgot \`${name}\`.`;
  const old = await notes.get(name);
  if (await change(notes, old.file, old, null, context)) return `Forgot \`${old.name}\`.`;
  throw new ToolError(`The note \`${old.name}\` was changed just now, and is kept. Read it again.`);
}

async function change(notes: Notes, file: string, old: Note | undefined, content: string | null, context: ToolContext) {
  const value: Change = {
    file,
    from: old?.version ?? null,
    to: content === null ? null : versionOf(content),
    earlier: old ? contentOf(old) : null,
  };
  await context.record({ type: "state", key: KEY, value });
  return notes.swap({ file, from: value.from, to: content }, context.signal);
}

/** Puts back what a call replaced, unless the note has changed since. */
export async function undo(notes: Notes, context: ToolContext): Promise<string> {
  const made = changeBy(context, context.undoes);
  if (!made) return "It changed nothing.";
  const { file, from, to, earlier } = made;
  if (((await notes.read(file))?.version ?? null) === from) return `${file} is as it was.`;
  const leave = async (reason: string) => (await context.record({ type: "leftover", reason }), reason);
  if (!(await notes.swap({ file, from: to, to: earlier }, context.signal))) {
    return leave(`The note ${file} has changed since, and is left as it is.`);
  }
  if (earlier === null) return `Removed ${file}.`;
  if (versionOf(earlier) === from) return `Restored ${file}.`;
  return leave(`The note ${file} is restored as the journal has it: in UTF-8, and with no secrets.`);
}

function changeBy({ facts }: CallContext, call: string | undefined): Change | undefined {
  const fact = facts("state").findLast((each) => each.call === call && each.key === KEY);
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only `change` records under this key
  return fact?.value as Change | undefined;
}
