import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { delimit, type Labels, mix, NO_LABELS } from "../../core/labels.ts";
import type { Attachments } from "../../core/model.ts";
import { shorten } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { acceptMessage } from "../../runtime/inputs/accept.ts";
import { acceptAttachments, type Attachment } from "../../runtime/inputs/attachments.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { realOf } from "../../sandbox/paths.ts";
import { labelledPlace } from "../../tools/builtins/places.ts";
import { WorkspaceLabels } from "../../tools/provenance/workspace-labels.ts";
import { asAttachment, asText, SEE_ATTACHED, whyUnreadable } from "../files.ts";
import type { Project } from "./context.ts";

type Place = Pick<Project, "workspace" | "builtins">;

/** A prompt, checked and redacted. */
export type Message = { text: string; title?: string; labels?: Labels } & Attachments;
const MAX_TITLE_LENGTH = 200;
const EMBEDDED: Labels = [{ kind: "untrusted", source: "a file from the editor" }];

/** What the user typed comes first, with each file named where it was mentioned. The files' content follows, as data. */
export function takeIn(host: Host, place: Place, blocks: readonly ContentBlock[]): Message {
  const { workspace } = place;
  const words: string[] = [];
  const contents: string[] = [];
  const attachments: Attachment[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.type === "text") words.push(blocks[index - 1]?.type === "text" ? `\n\n${block.text}` : block.text);
    // It is never fetched here. The agent's own tools may, under its policy.
    else if (block.type === "resource_link") words.push(`[${nameOf(block.uri, workspace)}]`);
    else if (block.type === "resource") {
      const { resource } = block;
      const name = host.secrets.redact(nameOf(resource.uri, workspace));
      const content = "text" in resource ? resource.text : decode(resource.blob, resource.mimeType ?? "", name);
      words.push(`[${name}]`);
      if (typeof content === "string") contents.push(`[${name}] holds:\n${delimit(host.secrets.redact(content))}`);
      else attachments.push(content);
    } else attachments.push(asAttachment(block.data, block.mimeType) ?? refuse(block.mimeType));
  }
  const typed = words.join("").trim() || (attachments.length > 0 ? SEE_ATTACHED : "");
  const labels = blocks.reduce((held, block) => mix(held, labelsOf(block, place)), NO_LABELS);
  return {
    text: acceptMessage(host, [typed, ...contents].join("\n\n")),
    ...(contents.length > 0 && { title: shorten(host.secrets.redact(typed), MAX_TITLE_LENGTH) }),
    ...acceptAttachments(attachments),
    ...(labels.length > 0 && { labels }),
  };
}

/** Absent unless the address is of a file in the workspace. */
function pathOf(uri: string, workspace: string): string | undefined {
  try {
    const path = realOf(fileURLToPath(uri));
    return isWithin(realOf(workspace), path) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** A file in the workspace goes by the path that the file tools take. A fragment, such as `#L3:9`, is kept. */
function nameOf(uri: string, workspace: string): string {
  const path = pathOf(uri, workspace);
  return escapeLine(path === undefined ? uri : (relative(realOf(workspace), path) || ".") + new URL(uri).hash);
}

/** A file that would be private if a tool read it is no less so for coming from the editor. */
function labelsOf(block: ContentBlock, { workspace, builtins }: Place): Labels {
  if (block.type === "text" || block.type === "resource_link") return NO_LABELS;
  const uri = block.type === "resource" ? block.resource.uri : block.type === "image" && block.uri;
  const path = uri && pathOf(uri, workspace);
  if (!path || !builtins) return EMBEDDED;
  return mix(EMBEDDED, new WorkspaceLabels(labelledPlace(builtins)).of(path, [{ content: path }], NO_LABELS));
}

function decode(blob: string, type: string, name: string): string | Attachment {
  return asAttachment(blob, type, name) ?? asText(Buffer.from(blob, "base64")) ?? refuse(type);
}

function refuse(type: string): never {
  throw new FairleadError("usage", whyUnreadable(type));
}
