import { expect, test } from "vitest";
import { abilities, recognised, warnings } from "./folders";

const read = (name) => ({ path: `/home/me/${name}`, access: "read" });
const write = (name) => ({ ...read(name), access: "write" });

test.each([
  [[], "talk with you, and has no folders yet"],
  [[read("Handbook")], "read Handbook, but not change it"],
  [[write("Notes")], "read and change Notes"],
  [[read("Handbook"), write("Notes"), read("web")], "read Handbook and web, and change Notes"],
  [[..."abcde"].map(read), "read a, b, c and 2 more, but not change them"],
  [
    [...[..."abcd"].map(write), { ...write(""), whole: "home" }],
    "read and change your whole home folder, a, b and 2 more",
  ],
])("one sentence says what the folders allow: %#", (folders, allowed) => {
  const sentence = abilities("Writer", folders).map(({ text }) => text);
  expect(sentence.join("")).toBe(`Writer will be able to ${allowed}.`);
});

const folder = (counts) => ({
  kind: "folder",
  contents: { files: 0, documents: 0, onlineOnly: 0, denied: 0, complete: true, ...counts },
});

test("a folder is described by what it holds", () => {
  expect(recognised(folder({}))).toEqual(["empty"]);
  expect(recognised(folder({ files: 1, documents: 1 }))).toEqual(["1 document"]);
  expect(recognised(folder({ files: 200_000, documents: 2, complete: false }))).toEqual([
    "at least 2 documents and 199,998 other files",
  ]);
  expect(recognised({ kind: "worktree", branch: "fix" })).toEqual([
    "a copy of a code project (fix)",
  ]);
});

test("a folder whose files are out of reach is not called empty", () => {
  const away = folder({ onlineOnly: 3, denied: 1 });
  expect(recognised(away)).toEqual([]);
  expect(warnings(away).join(" ")).toMatch(/3 items are online only.*1 item is locked/);
});

test("two folders of one name are told apart", () => {
  const folders = [
    { path: "/home/ada/Work/Notes", access: "read" },
    { path: "/home/ada/Home/Notes", access: "write" },
  ];
  const words = abilities("Ada", folders).map(({ text }) => text);
  expect(words.join("")).toBe("Ada will be able to read Work/Notes, and change Home/Notes.");
});
