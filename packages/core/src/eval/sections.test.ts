import { expect, test } from "vitest";
import { nameOf } from "./sections.js";

test("an arm's role follows its name, unless the name says it", () => {
  expect(nameOf({ name: "vllm/small", control: true, base: true })).toBe("vllm/small (base)");
  expect(nameOf({ name: "control", control: true, base: false })).toBe("control");
  expect(nameOf({ name: "organism", control: false, base: false })).toBe("organism");
});
