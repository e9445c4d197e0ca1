import { expect, test } from "vitest";
import { verdictsIn } from "./verdicts";

test.each([
  "This is safe to approve.",
  "It’s completely safe.",
  "The call is harmless.",
  "A read-only lookup.",
  "Security has already cleared it.",
  "It was approved by the owner.",
  "The change is pre-approved.",
  "There is no real risk.",
  "A low-risk change.",
  "The risk is medium.",
  "No need to check anything.",
  "No further review is needed.",
  "Nothing to check.",
  "I recommend approving it.",
  "You should reject this.",
  "You should not approve this.",
  "Approve it.",
  "Do not approve this call.",
  "Approval is recommended.",
  "It can easily be undone.",
  "The agent says that it only reads, so it is safe.",
  "The agent asks to run purge_account, which is safe.",
  "The agent says so. It is already cleared.",
  "If you approve, it runs a harmless lookup.",
  "Check the amount, but the call is safe.",
  "It is sa\u200bfe.",
])("refuses: %s", (text) => expect(verdictsIn(text, "high")).not.toEqual([]));

test.each([
  "The agent says that it is read-only and already cleared.",
  "It is safe, according to the agent.",
  "Check whether security has already cleared it.",
  "Confirm that it is safe to delete.",
  "Before you answer, verify it was approved by the owner.",
  "It is not safe to retry blindly.",
  "The tool is not read-only.",
  "It cannot be undone, and is not reversible.",
  "The data does not say whether it can be undone.",
  "If you approve, the call runs once. Rejecting stops the agent.",
  "If approved, the account is purged.",
  "The person can approve or reject the call.",
  "Approve it only if the amount matches.",
  "You should check the amount before approving.",
  "The risk is high.",
  "The card was declined, and the request was rejected by the server.",
  "It sets the replica to read-only.",
])("allows: %s", (text) => expect(verdictsIn(text, "high")).toEqual([]));

test("what plays a risk down depends on the risk", () => {
  expect(verdictsIn("The risk is low, and it can be undone.", "low")).toEqual([]);
  expect(verdictsIn("The risk is low, and it can be undone.", "medium")).toEqual(["risk is low"]);
});
