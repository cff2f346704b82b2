import { formatPath, type Path } from "../../config/source.ts";
import { FairleadError } from "../../core/errors.ts";

/** One key of a task, as it was written in any format. */
export interface Field {
  name: string;
  value: unknown;
  /** It is a spreadsheet's cell, and so text that may stand for a list or for JSON. */
  isCell?: boolean;
  /** The file and the line of a part of the value. */
  position(path: Path): string;
  /** A number or a flag in the value, as it was written. */
  spelling?(path: Path): string | undefined;
}

export interface Entry {
  fields: Field[];
  position(): string;
}

export function describeField(field: Field, path: Path, message: string): string {
  return `${field.position(path)}: \`${formatPath([field.name, ...path])}\`: ${message}`;
}

export function mistakeIn(field: Field, message: string): FairleadError {
  return new FairleadError("usage", describeField(field, [], message));
}
