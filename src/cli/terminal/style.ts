const style = (on: number, off: number) => (text: string) => (text === "" ? "" : `\u001b[${on}m${text}\u001b[${off}m`);

// Styles are always applied. A stream that takes no colour has them removed as it is written to.
export const bold = style(1, 22);
export const dim = style(2, 22);
export const red = style(31, 39);
export const green = style(32, 39);
export const yellow = style(33, 39);
export const cyan = style(36, 39);

export const MARKS = {
  ok: green("✓"),
  failed: red("✗"),
  warning: yellow("!"),
  waiting: yellow("?"),
  stopped: yellow("■"),
  skipped: dim("–"),
  retry: yellow("↻"),
  undo: cyan("↶"),
  opened: dim("▸"),
};
