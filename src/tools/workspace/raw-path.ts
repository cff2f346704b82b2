/** A path relative to the root, with one character for each byte, since a name need not be valid UTF-8. */
export type RawPath = string;

export const toRaw = (path: string): RawPath => Buffer.from(path).toString("latin1");
export const fromRaw = (path: RawPath): string => Buffer.from(path, "latin1").toString();
export const onDisk = (root: string, path: RawPath): Buffer => Buffer.from(`${toRaw(root)}/${path}`, "latin1");
