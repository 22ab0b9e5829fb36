import { eventually, field, follow, press, shows, test } from "./hall";
import { prepare } from "./tour/gate";

test("a host is allowed from Needs you, and addresses are given and revoked", async ({
  home,
  page,
}) => {
  await prepare(home);
  await page.goto(await home.address());
  await home.call("ask", { agent: "accounts", text: "Go on." });
  await follow(page.getByRole("navigation"), "Needs you");
  const request = page.getByRole("region", { name: "Accounts wants to reach rates.example.com" });
  await eventually(() => request.getByRole("button").allInnerTexts()).toEqual([
    "Allow this once",
    "Always allow this website",
    "Deny",
  ]);
  await press(request, "Always allow this website");
  await request.waitFor({ state: "detached" });

  await follow(page.getByRole("navigation"), "Accounts");
  const allowed = field(page, "Allowed addresses");
  await shows(allowed, "rates.example.com");
  await press(page, "Allow package registries");
  await shows(allowed, "Package registries");
  await press(page, "Allow an address…");
  await field(page, "Website").fill("192.168.1.20:8080");
  await press(page, "Grant it");
  await shows(page.getByRole("dialog"), "is on this computer or your local network");
  await field(page, "Something on this computer or your network").check();
  await press(page, "Grant it");
  await shows(allowed, "192.168.1.20:8080");

  await press(allowed.getByRole("listitem").filter({ hasText: "rates.example.com" }), "Take back");
  await eventually(async () => (await home.call("city.status")).agents[0].grants).toEqual([
    { type: "local", address: "localhost:5432" },
    { type: "registries" },
    { type: "local", address: "192.168.1.20:8080" },
  ]);

  await home.call("agents.update", { agent: "accounts", approvals: "never" });
  await shows(field(page, "What it may reach"), "Any website");
});
