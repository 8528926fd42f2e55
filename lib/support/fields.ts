/** A copy without these fields, and without any that are undefined. `delete` would leave an object slow to use. */
export function omit<Fields extends object>(fields: Fields, names: readonly string[] = []): Fields {
  const kept: Partial<Fields> = {};
  for (const name in fields) {
    if (fields[name] !== undefined && name !== '__proto__' && !names.includes(name)) kept[name] = fields[name];
  }
  return kept as Fields;
}
