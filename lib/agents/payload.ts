import * as v from 'valibot';
import { EXIT, LibraError } from '../model/errors.ts';

/** A field that libra can do without: missing, null or of another type, it reads as undefined. */
export function lenient<Schema extends v.GenericSchema>(
  schema: Schema,
): v.GenericSchema<unknown, v.InferOutput<Schema> | undefined> & v.OptionalSchema<v.GenericSchema, undefined> {
  return v.fallback(v.optional(schema), undefined) as never;
}

export const someText = lenient(v.string());
export const someNumber = lenient(v.number());
export const someFlag = lenient(v.boolean());
export const anything = v.optional(v.unknown());
export const requiredText = v.pipe(v.string(), v.nonEmpty());

export function badPayload(reason: string): LibraError {
  return new LibraError('bad-payload', `invalid hook payload: ${reason}`, {
    hint: "The agent sends one JSON object on stdin. Run `libra doctor` to check the agent's hooks.",
    exitCode: EXIT.problem,
  });
}

/** Validates a hook payload. The error names the field and never repeats its value, which may be a secret. */
export function parsePayload<Schema extends v.GenericSchema>(schema: Schema, payload: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, payload, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  if (field === null) throw badPayload('it is not a JSON object');
  if (issue.input === undefined) throw badPayload(`"${field}" is missing`);
  throw badPayload(issue.input === '' ? `"${field}" is empty` : `"${field}" must be of type ${issue.expected}`);
}

/** The text of a prompt hook's payload, for the many agents that call it `prompt`. */
export function submittedPrompt(payload: unknown): string {
  return parsePayload(v.object({ prompt: v.string() }), payload).prompt;
}

/** Reads a record that libra can do without; undefined if it has another shape. */
export function tryParse<Schema extends v.GenericSchema>(
  schema: Schema,
  record: unknown,
): v.InferOutput<Schema> | undefined {
  const result = v.safeParse(schema, record, { abortEarly: true });
  return result.success ? result.output : undefined;
}
