/** What the form around `inside` calls a command's field, such as `plan.text` or `mounts[0].src`. */
export function labelFor(field: string, inside: Element): string | undefined {
  const form = inside.closest("form, [role=dialog], main");
  const labels = [...(form?.querySelectorAll<HTMLElement>("[data-field]") ?? [])];
  const steps = field.split(/[.[\]]/).reverse();
  const found = steps.map((step) => labels.find(({ dataset }) => dataset.field === step));
  return found.find(Boolean)?.textContent.trim();
}
