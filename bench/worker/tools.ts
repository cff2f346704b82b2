export const TOOL_COUNT = 20;
/** The only tool that the mock calls. The others fill the request. */
export const CALLED_TOOL = "echo";
export const TEXT_DESCRIPTION = "The text";
export const PADDING = "a kilobyte of plain text. ".repeat(40).trim();

const parameters = {
  type: "object",
  properties: { text: { type: "string", description: TEXT_DESCRIPTION } },
  required: ["text"],
  additionalProperties: false,
} as const;

export interface BenchTool {
  name: string;
  description: string;
  parameters: typeof parameters;
  execute: (input: { text: string }) => Promise<string>;
}

/** The argument of a run's call, counted from 0. */
export const itemOf = (index: number) => `item-${index}`;
export const indexOf = (item: string) => Number(item.split("-")[1]);
export const resultOf = (item: string) => `${item} ${PADDING}`;

export function benchTools(act: (item: string) => void | Promise<void>): BenchTool[] {
  return Array.from({ length: TOOL_COUNT }, (_, index) => ({
    name: index === 0 ? CALLED_TOOL : `tool_${index}`,
    description: `Tool ${index} of the benchmark. It gives back the text that it gets, with padding after it.`,
    parameters,
    async execute({ text }) {
      await act(text);
      return resultOf(text);
    },
  }));
}
