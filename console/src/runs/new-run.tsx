import { api } from "../api/client.ts";
import { useAction } from "../api/queries.ts";
import { go } from "../route.ts";
import { Select } from "../ui/controls.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Drafts, newKey } from "../ui/draft.ts";
import { Form, Submit } from "../ui/form.tsx";

const requests = new Drafts<{ agent: string; prompt: string; idempotencyKey: string }>();

export function NewRun({ agents, onClose }: { agents: string[]; onClose: () => void }) {
  // The key stays while the request does, so trying again after a lost reply starts no second run.
  const [request, setRequest] = requests.use("", { agent: agents[0] ?? "", prompt: "", idempotencyKey: newKey() });
  const change = (part: Partial<typeof request>) => setRequest({ ...request, ...part, idempotencyKey: newKey() });
  const start = useAction(
    () => api.start(request),
    ({ id }) => {
      requests.drop("");
      go(`/runs/${id}`);
    },
  );
  return (
    <Dialog title="New run" onClose={onClose}>
      <Form onSubmit={start.mutate}>
        {agents.length > 1 && (
          <Select
            label="Agent"
            value={request.agent}
            onChange={(agent) => change({ agent })}
            options={agents.map((name) => [name, `Agent: ${name}`])}
          />
        )}
        <label className="field">
          <span>What should {request.agent} do?</span>
          <textarea
            required
            rows={5}
            value={request.prompt}
            onChange={(event) => change({ prompt: event.target.value })}
          />
        </label>
        <Submit label="Start" action={start} onBack={onClose} isBlocked={request.prompt.trim() === ""} />
      </Form>
    </Dialog>
  );
}
