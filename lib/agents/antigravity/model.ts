/** The usual id for a model that Antigravity shows as "Claude Sonnet 4.6 (Thinking)". An id stays as it is. */
export function modelId(label: string | undefined): string | undefined {
  if (!label || /^(?:auto|none)$/i.test(label)) return undefined;
  if (!label.includes(' ')) return label;
  const id = label.split(' (', 1).join().toLowerCase().replaceAll(' ', '-');
  return id.startsWith('claude') ? id.replaceAll('.', '-') : id;
}
