// Writes GGUF version 3, the file format of llama.cpp.
import { open } from "node:fs/promises";

export interface Tensor {
  name: string;
  /** Outermost first, as in PyTorch. */
  shape: number[];
  type: keyof typeof TENSOR_TYPES;
  read(): Promise<Buffer>;
}

/** A plain number is written as an unsigned integer. */
export type Field = string | boolean | number | { float: number } | { strings: string[] } | { integers: number[] };

const TENSOR_TYPES = { f32: { id: 0, bytes: 4 }, bf16: { id: 30, bytes: 2 } };
const FIELD_TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const ALIGNMENT = 32;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (length: number) => Math.ceil(length / ALIGNMENT) * ALIGNMENT;

/** Holds one tensor in memory at a time. */
export async function writeGguf(path: string, fields: Record<string, Field>, tensors: Tensor[]): Promise<void> {
  const entries = Object.entries(fields);
  const header: Buffer[] = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) header.push(text(key), Buffer.concat(encode(value)));
  let offset = 0;
  for (const { name, shape, type } of tensors) {
    const { id, bytes } = TENSOR_TYPES[type];
    header.push(text(name), uint32(shape.length), ...shape.toReversed().map(uint64), uint32(id), uint64(offset));
    offset += aligned(shape.reduce((size, length) => size * length, bytes));
  }

  await using file = await open(path, "w");
  const append = async (data: Buffer) => {
    await file.writeFile(data);
    await file.writeFile(Buffer.alloc(aligned(data.length) - data.length));
  };
  await append(Buffer.concat(header));
  for (const tensor of tensors) await append(await tensor.read());
}

function encode(value: Field): Buffer[] {
  if (typeof value === "string") return [uint32(FIELD_TYPES.string), text(value)];
  if (typeof value === "boolean") return [uint32(FIELD_TYPES.bool), Buffer.of(Number(value))];
  if (typeof value === "number") return [uint32(FIELD_TYPES.uint32), uint32(value)];
  if ("float" in value) return [uint32(FIELD_TYPES.float32), Buffer.from(Float32Array.of(value.float).buffer)];
  const [type, items] =
    "strings" in value
      ? [FIELD_TYPES.string, value.strings.map(text)]
      : [FIELD_TYPES.int32, value.integers.map(uint32)];
  return [uint32(FIELD_TYPES.array), uint32(type), uint64(items.length), ...items];
}
