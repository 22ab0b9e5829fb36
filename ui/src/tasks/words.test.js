import { expect, test } from "vitest";
import { standing } from "./words";

test("a task is done only if it passed, and its changes wait for nobody", () => {
  const task = { id: "menu", waiting: null, status: "settled", result: "pass" };
  const awaiting = (id) => ({ pending: [{ matter: { type: "worktree", id } }] });
  expect(standing(task, awaiting("other")).text).toBe("Done");
  expect(standing(task, awaiting("menu")).text).toBe("Changes to review");
  expect(standing({ ...task, result: "fail" }, awaiting("menu")).text).toBe("Failed");
});
