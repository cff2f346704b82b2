import { isJsonObject, type Json } from "../core/json.ts";
import { escapeLine, showJson } from "./escape.ts";

/** What an action in a browser or on a desktop is aimed at, as in `button "Void" at https://example.com`. */
export function targetIn(on: Json | undefined): string | undefined {
  const { role, name, window, origin, application } = isJsonObject(on) ? on : {};
  const [place, title] = [origin ?? application, name ?? window];
  if (typeof place !== "string") return undefined;
  const words = [role, title && showJson(title), role || title ? "at" : "", place];
  return escapeLine(
    words
      .filter((word) => typeof word === "string")
      .filter(Boolean)
      .join(" "),
  );
}
