import { access, constants, rm } from "node:fs/promises";
import { ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import type { Change } from "./change.ts";
import { atEntry, readWhole, withParents, writeAtomically } from "./disk.ts";
import { applyEdit } from "./edit.ts";
import { isBinary, textOf, throughUtf8 } from "./encoding.ts";
import { locate, type Place } from "./locate.ts";
import { unifiedDiff } from "./patch.ts";
import type { EDIT, InputOf, WRITE } from "./schemas.ts";
import { syntaxProblem } from "./syntax.ts";
import { warningsFor } from "./warnings.ts";

const MAX_FILE_MB = 100;

export async function planWrite(boundary: Boundary, { path, content }: InputOf<typeof WRITE>): Promise<Change> {
  const place = await locate(boundary, path, "write");
  return rewrite(place, place.stats && (await load(place)), Buffer.from(content));
}

export async function planEdit(boundary: Boundary, edit: InputOf<typeof EDIT>): Promise<Change> {
  const place = await locate(boundary, edit.path, "write");
  const before = await load(place);
  if (isBinary(before)) throw new ToolError(`${place.name} is a binary file. Only text can be edited.`);
  const after = throughUtf8(before, (bytes) => applyEdit(bytes, edit));
  if (!after)
    throw new ToolError(`${place.name} is damaged UTF-16, which an edit would alter. Change it with a command.`);
  return rewrite(place, before, after);
}

async function load(place: Place): Promise<Buffer> {
  const bytes = await readWhole(place, MAX_FILE_MB * 2 ** 20);
  if (!bytes) throw new ToolError(`${place.name} is larger than ${MAX_FILE_MB} MB. Change it with a command.`);
  // A rename would replace a file that its owner has made read-only.
  await access(place.real, constants.W_OK);
  return bytes;
}

function rewrite(place: Place, before: Buffer | undefined, after: Buffer): Change {
  const { name, real } = place;
  const isUnchanged = before?.equals(after);
  return {
    places: isUnchanged ? [] : [place],
    preview: async () => unifiedDiff(name, before, after),
    async apply(check) {
      if (isUnchanged) return `${name} already has this content.`;
      const [old, next] = [before ? textOf(before) : "", textOf(after)];
      const problem = await syntaxProblem(name, next);
      const wasBroken = problem !== undefined && old.trim() !== "" && (await syntaxProblem(name, old)) !== undefined;
      if (problem && !wasBroken) {
        const message = `${name} was not written, since it would have a syntax error at ${problem}. Mend that and try again.`;
        throw new ToolError(message, { kind: "input" });
      }

      await withParents(real, async () => {
        await writeAtomically(place, after);
        try {
          const objection = await check(name);
          if (objection !== undefined) throw new ToolError(`${name} was put back, since a check failed: ${objection}`);
        } catch (error) {
          await (before ? writeAtomically(place, before) : atEntry(real, (path) => rm(path, { force: true })));
          throw error;
        }
      });
      const warnings = [
        ...(problem ? [`there is still a syntax error at ${problem}.`] : []),
        ...warningsFor(name, old, next),
      ];
      const report = `${before ? "Changed" : "Created"} ${name} (${plural(after.length, "byte")}).`;
      return [report, ...warnings.map((warning) => `[Warning: ${warning}]`)].join("\n");
    },
  };
}
