import * as v from 'valibot';

/** The type of a schema's output, read-only at every depth. */
export type Infer<Schema extends v.GenericSchema> = Frozen<v.InferOutput<Schema>>;

type Frozen<Value> = Value extends string | number | boolean | null | undefined
  ? Value
  : unknown extends Value
    ? Value
    : { readonly [Name in keyof Value]: Frozen<Value[Name]> };

/** RFC 3339 in UTC with milliseconds, the one form that sorts as text. */
export const Time = v.pipe(
  v.string(),
  v.check((text) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(text) && !Number.isNaN(Date.parse(text))),
);

export const Count = v.pipe(v.number(), v.finite(), v.minValue(0));

/** A name of which this release knows `Known`. Any other is accepted too, because a later release may add some. */
export function openName<Known extends string>(): v.GenericSchema<Known> {
  return v.custom<Known>((value) => typeof value === 'string');
}
