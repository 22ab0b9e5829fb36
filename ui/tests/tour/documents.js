// The question about the models, a download that fails, and scans being read.

import { MODELS } from "../home.js";
import { addCounsel, serveBadly } from "../model-hub.js";

export async function prepare(home) {
  await serveBadly(home);
  await home.run(["cities", "create", "Product"]);
  await home.run(["seat", "--runtime", await home.scripted("chair", [])]);
  await addCounsel(home, 40);
}

export async function walk(home, you) {
  await you.scene("question", "Read scans, and search by meaning?");
  await you.press("Download");
  await you.scene("downloading", "9 of 511 MB");
  await you.press("Cancel");
  await you.press("Counsel");
  await you.reach("Models for your documents");
  await you.scene("folders", "cannot be read without");
  await you.press("the models");
  await you.press("Download");
  await you.press("Reading documents");
  await you.scene("failed", "not the file that its maker published");
  await home.call("models.choose", { folder: MODELS });
  await you.press("Counsel");
  await you.scene("reading", "Reading scans:");
  await you.press("Settings");
  await you.press("Reading documents");
  await you.scene("settings", "They are taken from");
}
