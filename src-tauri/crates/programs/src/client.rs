//! `agents-city`: the command line, and each agent's MCP server.
//!
//! It starts for every command and stays for every awake agent, so it holds the client alone.

fn main() -> std::process::ExitCode {
    city_cli::run_client()
}
