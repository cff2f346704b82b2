import { z } from "zod";
import { TEXT_DESCRIPTION } from "../worker/tools.ts";

/** The tools' parameters, for the peers whose docs define tools with Zod. */
export const zodInput = () => z.object({ text: z.string().describe(TEXT_DESCRIPTION) });
