import { type Level, LEVELS } from "../effort.ts";
import type { Settings } from "../protocol.ts";
import { namesOf } from "../schema/keywords.ts";

/** What one server and model of this API can do. It is journaled among the settings. */
export type Traits = {
  /** OpenAI or Azure. Other servers turn a request into a chat template's messages, and take much less. */
  isOpenAi: boolean;
  /** It takes `additional_tools` among the input. */
  addsTools: boolean;
  /** From the lowest up. Empty for a model that does not reason. */
  efforts: Level[];
};

export function traitsOf({ traits = {} }: Settings): Traits {
  const efforts = namesOf(traits.efforts);
  return {
    isOpenAi: traits.isOpenAi === true,
    addsTools: traits.addsTools === true,
    efforts: LEVELS.filter((level) => efforts.includes(level)),
  };
}
