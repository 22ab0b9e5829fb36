// Domains, which the screens call lines of work.

/** The one that assumes nothing of the owner's work. */
export const GENERAL = "custom";

export const generalFirst = <Domain extends { id: string; name: string }>(domains: Domain[]) =>
  domains.toSorted(
    (a, b) => Number(b.id === GENERAL) - Number(a.id === GENERAL) || a.name.localeCompare(b.name),
  );
