import { expect, test } from "vitest";
import { capitalised } from "../kit/words";
import { INTERRUPTED, sceneOf } from "./narration";

const at = (step, actors, more) =>
  sceneOf(
    {
      chair: "seat",
      brief: { participants: ["shipping", "accounts", "website"] },
      sealed: { website: {} },
      earlierRounds: [],
      floor: { requests: [], replies: [] },
      waiting: actors.map((actor) => ({ actor, step, overdue: null })),
      ...more,
    },
    capitalised,
  );

test("each scene names those whom the committee really waits for", () => {
  expect(at("respond", ["shipping", "accounts"]).title).toContain("1 of 3 have answered");
  expect(at("consider", ["website"]).title).toBe("Only Website is asked to discuss it");
  const floor = { replies: [{ actor: "website" }] };
  expect(at("consider", ["accounts", "shipping"], { floor })).toMatchObject({
    title: "Website has added a fact",
    text: expect.stringContaining("Accounts and Shipping"),
  });
  expect(at("verify", ["shipping"], { earlierRounds: [{}] }).title).toBe(
    "Shipping checks the work again",
  );
});

test("a demo that was stopped, cancelled or taken over does not claim to go on", () => {
  const waiting = [{ actor: "website", step: "execute", overdue: "stopped" }];
  expect(at("execute", [], { waiting })).toBe(INTERRUPTED);
  expect(at("decide", [], { status: "cancelled" })).toBe(INTERRUPTED);
  expect(at("decide", ["owner"], { chair: "owner" }).isOver).toBe(true);
  expect(at("decide", ["seat"]).isOver).toBeUndefined();
});
