import type { Image } from "../../core/model.ts";

/** A grey square, for a provider that refuses an answer with no picture. An older screenshot would pass for the present. */
export const BLANK_IMAGE: Image = {
  mediaType: "image/png",
  data: "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAAAAABWESUoAAAAFklEQVR4nGNoIAAYRhWMKhhVMFIVAABCAAAfNUt+NwAAAABJRU5ErkJggg==",
};

export const NO_SCREENSHOT =
  "The image is a blank placeholder, and not the screen. Take a screenshot to see the screen as it is now.";
