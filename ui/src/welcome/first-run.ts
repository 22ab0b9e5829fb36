export const STAGES = ["City", "Chair", "Agents", "Ready"] as const;

// Once the city exists, its first run goes on in the view `new-agent`, under these ids.
export const TEAM = "team";
/** The wizard, which then leads back to the team. */
export const TEAMMATE = "teammate";
export const READY = "ready";
