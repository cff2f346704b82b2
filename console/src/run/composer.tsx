import { ArrowUp } from "lucide-react";
import type { Run } from "../../../src/core/journal/view.ts";
import { api } from "../api/client.ts";
import { useAction, useAgents, useRights } from "../api/queries.ts";
import { Drafts } from "../ui/draft.ts";
import { Form } from "../ui/form.tsx";
import { Problem } from "../ui/states.tsx";
import { isWide } from "../ui/width.ts";

const messages = new Drafts<string>();

export function Composer({ run }: { run: Run }) {
  const [text, setText] = messages.use(run.id, "");
  const { mayDrive } = useRights(run);
  const isServed = useAgents().data?.some(({ name, canStart }) => canStart && name === run.agent);
  const send = useAction(
    (message: string) => api.send(run.id, { message }),
    // What was typed meanwhile stays.
    (_, message) => {
      const now = messages.get(run.id) ?? "";
      if (now.startsWith(message)) setText(now.slice(message.length));
    },
  );
  if (!mayDrive || !isServed) return null;
  return (
    <Form onSubmit={() => send.mutate(text)}>
      <Problem error={send.error} />
      <div className="composer">
        <textarea
          rows={1}
          aria-label="Message"
          placeholder={`Message ${run.agent}`}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            // A phone's keyboard has no other way to make a new line.
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || !isWide.get()) return;
            event.preventDefault();
            event.stopPropagation();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <button
          type="submit"
          className="button primary icon"
          aria-label="Send"
          disabled={send.isPending || text.trim() === ""}
        >
          <ArrowUp aria-hidden />
        </button>
      </div>
    </Form>
  );
}
