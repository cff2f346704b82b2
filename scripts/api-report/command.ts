import type { Command, Option } from "commander";
import { createProgram } from "../../src/cli/program.ts";

/** Each command with its arguments and flags. The wording of help is no part of the surface. */
export function commandReport(): string {
  const program = createProgram(
    () => async () => {},
    () => {},
  );
  return `${linesOf(program, "").join("\n")}\n`;
}

function linesOf(command: Command, parents: string): string[] {
  const path = `${parents}${[command.name(), ...command.aliases()].join("|")}`;
  const operands = command.registeredArguments.map((operand) => {
    const name = `${operand.name()}${operand.variadic ? "..." : ""}`;
    return operand.required ? `<${name}>` : `[${name}]`;
  });
  const below = command.commands.toSorted((a, b) => (a.name() < b.name() ? -1 : 1));
  return [
    [path, ...operands].join(" "),
    ...command.options.map(lineOf).toSorted(),
    ...below.flatMap((each) => linesOf(each, `${path} `)),
  ];
}

function lineOf({ flags, mandatory, argChoices, defaultValue }: Option): string {
  const notes = [
    mandatory && "required",
    argChoices?.join("|"),
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
  ];
  return [`    ${flags}`, ...notes.filter(Boolean)].join("  ");
}
