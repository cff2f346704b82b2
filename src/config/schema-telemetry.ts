import { z } from "zod";

export const telemetry = z
  .strictObject({
    content: z
      .boolean()
      .describe("Put messages, arguments, results and error messages in spans, with secrets redacted. Off by default."),
  })
  .partial();

export type TelemetrySettings = z.input<typeof telemetry>;
