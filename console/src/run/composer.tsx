import { ArrowUp } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../../src/core/journal/view.ts";
import { api } from "../api/client.ts";
import { useAction, useAgents, useRights } from "../api/queries.ts";
import { Form } from "../ui/form.tsx";
import { Problem } from "../ui/states.tsx";
import { isWide } from "../ui/width.ts";

export function Composer({ run }: { run: Run }) {
  const [text, setText] = useState("");
  const { mayDrive } = useRights(run);
  const isServed = useAgents().data?.some(({ name, canStart }) => canStart && name === run.agent);
  const send = useAction(
    (message: string) => api.send(run.id, { message }),
    // What was typed meanwhile stays.
    (_, message) => setText((now) => (now.startsWith(message) ? now.slice(message.length) : now)),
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
