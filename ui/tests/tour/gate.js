// A request for a host, and what an agent may reach.

/** It hangs up at once, so nothing leaves this computer even when the host is allowed. */
const KNOCK = String.raw`use IO::Socket;
my $gate = IO::Socket::INET->new($ENV{HTTPS_PROXY} =~ s{http://}{}r);
print $gate "CONNECT rates.example.com:443 HTTP/1.1\r\n\r\n";`;

export async function prepare(home) {
  await home.run(["cities", "create", "Product"]);
  const runtime = await home.scripted("accounts", [{ steps: [{ hang: true }] }]);
  const knock = await home.write("knock.pl", KNOCK);
  const fetching = `acp:/bin/sh -c 'perl "$0"; exec "$@"' ${knock} `;
  await home.run(["agents", "add", "Accounts", "--runtime", runtime.replace("acp:", fetching)]);
  await home.run(["agents", "grant", "--agent", "accounts", "--local", "localhost:5432"]);
}

export async function walk(home, you) {
  await home.call("ask", { agent: "accounts", text: "What is the euro worth today?" });
  await you.press("Needs you");
  await you.scene("gate-request", "Accounts wants to reach rates.example.com");
  await you.press("Always allow this website");
  await you.press("Accounts");
  await you.reach("Allow an address…");
  await you.scene("gate-addresses", "rates.example.com");
  await you.dialog("gate-allow", "Allow an address…");
}
