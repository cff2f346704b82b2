export interface Check {
  name: string;
  status: "ok" | "warning" | "failed" | "skipped";
  message: string;
  /** Absent where the message has it. */
  remedy?: string;
}
