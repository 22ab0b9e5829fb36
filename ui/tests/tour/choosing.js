// Choosing what agents think with, from nothing installed to a private city.

import { requireNoNetwork } from "../home.js";
import { startOllama } from "../ollama.js";

export async function prepare(home) {
  requireNoNetwork();
  home.env.AGENTS_CITY_SECRETS = "file";
  await home.run(["providers", "add", await startOllama(), "--name", "Ollama"]);
}

export async function walk(home, you) {
  await you.fill("City name", "Clinic");
  await you.press("Next: the chair");
  await you.scene("choosing", "What do you have?");
  await you.press("A model on this computer");
  await you.press("Try llama3.2:1b");
  await you.see("Too weak");
  await you.press("Try qwen3:14b");
  await you.scene("choosing-local", "Chosen");

  await you.press("Nothing yet");
  await you.press("Or try it for free first");
  await you.scene("choosing-nothing", "We recommend a Claude plan");
  await you.press("A key");
  await you.press("Enter the key…");
  await you.fill("Who is the key from?", "other");
  await you.scene("choosing-key", "It is compatible with");
  await you.close();
  await you.press("Choose by name");
  await you.scene("choosing-by-name", "Gemini CLI");
  await you.press("Create the city");

  await you.see("Who works in Clinic?");
  const { id: city } = await home.run(["cities", "current"]);
  await you.go({ city, view: "city" });
  await you.press("Make this city private…");
  await you.scene("private-asking", "Make Clinic private?");
  await you.press("Make it private");
  await you.scene("private", "These cannot work");
  await you.go({ city, view: "agent", id: "seat" });
  await you.dialog("private-agent", "Change…", "qwen3:14b");
  await you.go({ city, view: "settings" });
  await you.reach("Look on this computer…");
  await you.scene("providers", "Your own providers");
}
