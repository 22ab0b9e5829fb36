import { expect, test } from "vitest";
import { folderName } from "./agents";

test("an agent's two folders of one name are told apart, and a third is not lengthened", () => {
  const mounts = [
    { name: "notes", target: "/home/ada/Work/Notes" },
    { name: "notes-2", target: "/home/ada/Home/Notes" },
    { name: "out-new", target: "/home/ada/Out [new]" },
  ];
  const names = mounts.map(({ name }) => folderName({ mounts }, name));
  expect(names).toEqual(["Work/Notes", "Home/Notes", "Out [new]"]);
});
