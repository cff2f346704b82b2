import { FairleadError, messageOf } from "../../core/errors.ts";

export function orRefuse<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new FairleadError("usage", `${file} could not be written: ${messageOf(error)}.`);
  }
}
