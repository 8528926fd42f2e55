import * as v from 'valibot';
import { usageError } from '../../model/errors.ts';

const Text = v.optional(v.pipe(v.string(), v.regex(/^\P{Cc}*$/u)));
const Count = v.optional(v.pipe(v.string(), v.regex(/^\d{1,7}$/), v.transform(Number)));

/** All that an address can ask for. Each view reads the part that it knows. */
const Query = v.object({
  repo: Text,
  q: v.optional(
    v.pipe(
      v.string(),
      v.transform((words) => words.replaceAll(/\p{Cc}/gu, ' ')),
    ),
  ),
  agent: Text,
  author: Text,
  branch: Text,
  since: Text,
  until: Text,
  file: Text,
  limit: Count,
  id: Text,
  turn: Count,
  /** Shows every turn after `turn`'s page too. */
  onward: Count,
  path: Text,
  range: Text,
});
export type Query = v.InferOutput<typeof Query>;

/** An empty value is as good as none, since a form sends all its fields. */
export function parseQuery(fields: Readonly<Record<string, string>>): Query {
  const given = Object.entries(fields).filter(([, value]) => value.trim() !== '');
  const { success, output, issues } = v.safeParse(Query, Object.fromEntries(given));
  if (success) return output;
  throw usageError(`the address has a "${v.getDotPath(issues[0])}" that cannot be read`, 'Check that it is complete.');
}
