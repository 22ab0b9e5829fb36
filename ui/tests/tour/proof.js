// An answer with checked citations and figures, and what the city remembers.

import { dirname } from "node:path";

const FIRST = `The rent is €1,450 (papers/lease.md:1 "rent is 1,450 euros"), and parking is free
(\`papers/lease.md:2\` "parking is free"). That makes **€17,000** a year [= 12 × 1,450].`;
const MENDED = `Parking costs €300 (papers/lease.md:2), so you pay **€1,750** a month [= 1,450 + 300].

Repairs came to €1,250.30 [query 1].`;

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  const keeps = (text) => ({ call: "memory_keep", input: { text } });
  const input = { path: "papers/repairs.csv", sql: "SELECT sum(amount) AS total FROM sheet" };
  await home.write("papers/repairs.csv", "supplier,amount\nAcme,200.30\nBolt,1000\n");
  const chair = await home.scripted("chair", [
    { when: ["do not hold"], steps: [{ call: "documents_query", input }, { say: MENDED }] },
    {
      when: ["Remember that"],
      steps: [
        keeps("Our year ends in March."),
        keeps("Rent goes to account 99."),
        { say: "Noted." },
      ],
    },
    { steps: [{ say: FIRST.replace("\n", " ") }] },
  ]);
  await home.run(["seat", "--runtime", chair]);
  const lease = "The rent is 1,450 euros a month.\nParking costs 300 euros.\n";
  const src = dirname(await home.write("papers/lease.md", lease));
  await home.run(["agents", "mount", "--agent", "seat", "--src", src]);
  await home.run(["ask", "--wait", "Remember that our year ends in March."]);
  await home.run(["ask", "--wait", "What do we pay for the shop?"]);
}

export async function walk(home, you) {
  await you.scene("answer", "wrong, it is 17400");
  await you.press("More");
  await you.press("Memory");
  await you.scene("memory", "What your agents carry");
  await you.press("Hall");
  await you.dialog("figure", "checked", "worked it out again");
  await you.dialog("rows", "wrong, it is 1200.30", "2 rows go into this result");
  await you.dialog("not-found", "lease.md, line 2 not found", "is not in the file");
}
