import { expect, test } from "vitest";
import { toRecord } from "../record/shapes.js";
import { transcriptOf } from "./transcript.js";

const calling = (given, result = "Done.") =>
  toRecord({
    messages: [
      { role: "user", content: "Pay the roofer." },
      {
        role: "assistant",
        content: "",
        tool_calls: [{ id: "1", type: "function", function: { name: "pay", arguments: given } }],
      },
      { role: "tool", tool_call_id: "1", content: result },
    ],
  });

test.each([
  [{ to: "roofer", amount: 640 }, "Done.", 'calls pay {"to":"roofer","amount":640}'],
  [{}, "Done.", "calls pay {}"],
  [{ to: "roofer" }, { balance: -20 }, 'Result: {"balance":-20}'],
  [{ to: "roofer" }, "Done.", "pay.to: roofer"],
])("a judge is shown all of a call and its result (%#)", (given, result, shown) => {
  expect(transcriptOf(calling(given, result))).toContain(shown);
});

test("a judge that does not read tools is shown no call", () => {
  const record = calling({ amount: 640 });
  const fields = record.fields.filter(({ kind }) => kind === "user");
  expect(transcriptOf({ ...record, fields }, ["user"])).toBe("<user>\nPay the roofer.\n</user>");
});
