import { expect, test } from "vitest";
import { desk, earnProposal, refusal, REST } from "./api-support.ts";

test("a proposal is accepted by another principal, and its approval holds until it is revoked", async () => {
  const made = await desk({ policy: { approvers: ["dana", "ann"] } });
  const { ann, dana, as } = made;
  const [bob, id] = [await as("bob"), await earnProposal(made)];
  expect((await ann.approvals()).proposals).toMatchObject([{ id, covers: "refund", streak: 10 }]);
  expect(await bob.approvals()).toEqual({ items: [], proposals: [] });
  await expect((await as("ann", "approve")).acceptProposal(id)).rejects.toMatchObject(
    refusal(403, "forbidden", /its own/),
  );
  await expect((await as("eve", "approve")).acceptProposal(id)).rejects.toMatchObject(
    refusal(403, "forbidden", /`approvers`/),
  );

  const approval = await dana.acceptProposal(id);
  expect(approval).toMatchObject({ principal: "ann", by: "dana", isEarned: true });
  expect([await ann.approvals(), (await bob.approvals()).items]).toEqual([{ items: [approval], proposals: [] }, []]);
  expect((await ann.start({ prompt: "refund", ...REST })).status).toBe("done");
  expect((await dana.toolStats()).items).toMatchObject([{ tool: "refund", succeeded: 11, approved: 10, granted: 1 }]);

  expect(await dana.revokeApproval(approval.id)).toEqual(approval);
  expect((await ann.start({ prompt: "refund", ...REST })).status).toBe("waiting");
  await expect(dana.revokeApproval(approval.id)).rejects.toMatchObject(refusal(404, "not_found"));
});
