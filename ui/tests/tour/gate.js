// A request for a host, and what an agent may reach.

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  const runtime = await home.scripted("accounts", [{ steps: [{ hang: true }] }]);
  const fetching = `acp:/bin/sh -c 'curl -s https://rates.example.com >&2 & exec "$@"' sh `;
  await home.run(["agents", "add", "Accounts", "--runtime", runtime.replace("acp:", fetching)]);
  await home.run(["agents", "grant", "--agent", "accounts", "--local", "localhost:5432"]);
}

export async function walk(home, you) {
  await home.call("ask", { agent: "accounts", text: "What is the euro worth today?" });
  await you.press("Needs you");
  await you.scene("gate-request", "Accounts wants to reach rates.example.com");
  await you.press("Always for this agent");
  await you.press("Accounts");
  await you.reach("Allow an address…");
  await you.scene("gate-addresses", "rates.example.com");
  await you.dialog("gate-allow", "Allow an address…");
}
