import { plural } from "../../../core/text.ts";
import { showJson } from "../../../display/escape.ts";
import { shortPath } from "../../terminal/format.ts";
import { doneLine, paragraph } from "../../terminal/layout.ts";
import type { Line } from "../../terminal/output.ts";
import { MARKS } from "../../terminal/style.ts";
import type { Imported } from "./index.ts";

export function importedLines({ imported, present, skipped, variables }: Imported): Line[] {
  return [
    imported.length > 0 && doneLine(`Imported ${plural(imported.length, "server")}: ${imported.join(", ")}.`),
    present.length > 0 && doneLine(`The config already has ${present.join(", ")}.`),
    variables.length > 0 && doneLine(`Put the credentials in .env, as ${variables.join(", ")}.`),
    ...skipped.map(({ name, reason }) => paragraph(`${name} was not imported. ${reason}`, `${MARKS.warning} `)),
  ];
}

export function pasteLines({ from, imported, present, paste }: Imported): Line[] {
  const names = [...imported, ...present].join(", ");
  return [
    paragraph(`${shortPath(from)} is unchanged. In it, replace ${names} with this entry, and restart the host:`),
    "",
    showJson(paste, 2),
    "",
  ];
}
