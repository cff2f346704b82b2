/** Writes one line of the log. No field may hold a credential, a prompt, arguments or a result. */
export type Log = (
  level: "info" | "warn" | "error",
  message: string,
  fields?: Readonly<Record<string, string | number | boolean | undefined>>,
) => void;
