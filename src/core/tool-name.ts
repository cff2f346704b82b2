import { digest } from "./json.ts";

const MAX_NAME_LENGTH = 64;

export function plainName(name: string): string {
  return name.replace(/[^a-zA-Z0-9_-]/g, "_");
}

/** The name itself if every provider accepts it. Otherwise it ends in a digest, so that it depends on no other tool. */
export function legalName(name: string): string {
  const plain = plainName(name);
  if (plain === name && name.length > 0 && name.length <= MAX_NAME_LENGTH) return name;
  return `${plain.slice(0, MAX_NAME_LENGTH - 9)}_${digest(name).slice(0, 8)}`;
}
