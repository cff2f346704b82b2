// Converts SmolLM2's own weights to GGUF. The converter that comes with llama.cpp would need Python and PyTorch.
import { type FileHandle, open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Field, type Tensor, writeGguf } from "./gguf.ts";

export const SMOLLM2_FILES = ["config.json", "tokenizer.json", "model.safetensors"];

interface Config {
  max_position_embeddings: number;
  hidden_size: number;
  intermediate_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}

interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

type Stored = Record<string, { shape: number[]; data_offsets: [number, number] }>;

const RENAMES = [
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["model.layers", "blk"],
  ["input_layernorm", "attn_norm"],
  ["post_attention_layernorm", "ffn_norm"],
  ["self_attn.o_proj", "attn_output"],
  [/self_attn\.(\w)_proj/, "attn_$1"],
  [/mlp\.(\w+)_proj/, "ffn_$1"],
] as const;
const TOKEN_TYPES = { normal: 1, control: 3 };

/** `folder` holds `SMOLLM2_FILES`, whose tensors are all bfloat16. */
export async function convertSmolLm2(folder: string, target: string): Promise<void> {
  const config: Config = JSON.parse(await readFile(join(folder, "config.json"), "utf8"));
  const tokenizer: Tokenizer = JSON.parse(await readFile(join(folder, "tokenizer.json"), "utf8"));
  await using weights = await open(join(folder, "model.safetensors"));
  await writeGguf(target, { ...modelFields(config), ...tokenizerFields(tokenizer) }, await tensorsOf(weights, config));
}

function modelFields(config: Config): Record<string, Field> {
  return {
    "general.architecture": "llama",
    "llama.context_length": config.max_position_embeddings,
    "llama.embedding_length": config.hidden_size,
    "llama.feed_forward_length": config.intermediate_size,
    "llama.block_count": config.num_hidden_layers,
    "llama.attention.head_count": config.num_attention_heads,
    "llama.attention.head_count_kv": config.num_key_value_heads,
    "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
    "llama.rope.freq_base": { float: config.rope_theta },
    "tokenizer.ggml.bos_token_id": config.bos_token_id,
    "tokenizer.ggml.eos_token_id": config.eos_token_id,
  };
}

function tokenizerFields({ added_tokens, model: { vocab, merges } }: Tokenizer): Record<string, Field> {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(vocab)) tokens[id] = token;
  const types = tokens.map(() => TOKEN_TYPES.normal);
  for (const { id } of added_tokens) types[id] = TOKEN_TYPES.control;
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.ggml.tokens": { strings: tokens },
    "tokenizer.ggml.token_type": { integers: types },
    "tokenizer.ggml.merges": { strings: merges },
  };
}

async function tensorsOf(weights: FileHandle, config: Config): Promise<Tensor[]> {
  const slice = async (from: number, to: number) =>
    (await weights.read(Buffer.alloc(to - from), { position: from })).buffer;
  const dataStart = 8 + Number((await slice(0, 8)).readBigUInt64LE());
  const { __metadata__, ...stored }: Stored = JSON.parse((await slice(8, dataStart)).toString());
  const headSize = config.hidden_size / config.num_attention_heads;

  return Object.entries(stored).map(
    ([
      storedName,
      {
        shape,
        data_offsets: [from, to],
      },
    ]): Tensor => {
      const name = RENAMES.reduce((renamed, [before, after]) => renamed.replace(before, after), storedName);
      const read = () => slice(dataStart + from, dataStart + to);
      if (shape.length === 1) return { name, shape, type: "f32", read: async () => widen(await read()) };
      if (!/attn_[qk]\./.test(name)) return { name, shape, type: "bf16", read };
      return {
        name,
        shape,
        type: "bf16",
        read: async () => interleave(await read(), config.hidden_size * 2, headSize),
      };
    },
  );
}

/** A bfloat16 is the upper half of a float32. */
function widen({ buffer }: Buffer): Buffer {
  return Buffer.from(Uint32Array.from(new Uint16Array(buffer), (half) => half << 16).buffer);
}

/** Rotary embeddings turn pairs of rows: the two halves of a head in Transformers, neighbours in llama.cpp. */
function interleave(data: Buffer, rowBytes: number, headSize: number): Buffer {
  const rows = Array.from({ length: data.length / rowBytes }, (_, row) => {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + ((inHead & 1) * headSize) / 2;
    return data.subarray(source * rowBytes, (source + 1) * rowBytes);
  });
  return Buffer.concat(rows);
}
