import { isRecord } from "../../core/json.ts";

/** As much of an AI SDK language model as it takes to know one. */
export interface AiSdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): unknown;
}

export function isAiSdkModel(value: unknown): value is AiSdkModel {
  return isRecord(value) && typeof value.specificationVersion === "string" && typeof value.doStream === "function";
}
