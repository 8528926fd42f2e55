import { isDeepStrictEqual } from 'node:util';
import { MAX_NESTING } from '../../../model/limits.ts';
import { markedRules } from '../../../model/marker.ts';
import { groupBy } from '../../../support/collections.ts';
import { isObject, nestsDeeperThan } from '../../../support/json.ts';
import { copyMarkers, hasMarker, sharedStart } from './align.ts';
import { eventIdOf, keyOf, lineOf, type SegmentLine } from '../../../store/segment-line.ts';

type RedactText = (text: string, model: string) => string;

/** An event has a handful of records. More are hostile, and would make the work quadratic. */
const MAX_MODELS = 8;

/**
 * Makes a function that redacts a line as `models` redact the same record or, failing that, the same event. This is
 * how a clone obeys a scrub whose rule it has never seen. What it takes out is added to `removed`, where it can tell.
 * A line that loses nothing is given back itself.
 */
export function redactLike(models: readonly SegmentLine[], removed: Set<string>): (line: SegmentLine) => SegmentLine {
  const usable = models.filter((model) => eventIdOf(model) !== undefined && isShallow(model));
  const [byKey, byEvent] = [groupBy(usable, keyOf), groupBy(usable, eventIdOf)];
  const asSameRecord: RedactText = (text, model) => copyMarkers(text, model, removed) ?? sharedStart(text, model);
  // A hook and a transcript may word one output differently. As in sealing, the one with more markers stands.
  const asSameEvent: RedactText = (text, model) =>
    markedRules(model).length > markedRules(text).length ? (copyMarkers(text, model, removed) ?? model) : text;
  return (line) => {
    const ofEvent = byEvent.get(eventIdOf(line));
    const same = ofEvent && byKey.get(keyOf(line));
    const marked = (same ?? ofEvent)?.slice(0, MAX_MODELS).filter(({ text }) => text !== line.text && hasMarker(text));
    if (!marked?.length || !isShallow(line)) return line;
    const redactText = same ? asSameRecord : asSameEvent;
    const fields = marked.reduce<unknown>((value, model) => redactValue(value, model.fields, redactText), line.fields);
    return isObject(fields) && !isDeepStrictEqual(fields, line.fields) ? lineOf(fields) : line;
  };
}

const isShallow = ({ fields }: SegmentLine): boolean => !nestsDeeperThan(fields, 2 * MAX_NESTING);

function redactValue(value: unknown, model: unknown, redactText: RedactText): unknown {
  if (typeof model === 'string') {
    const isText = typeof value === 'string' || typeof value === 'number';
    return isText && value !== model && hasMarker(model) ? redactText(String(value), model) : value;
  }
  if (Array.isArray(value) && Array.isArray(model))
    return value.map((item, i) => redactValue(item, model[i], redactText));
  if (!isObject(value) || !isObject(model)) return value;
  // A redacted key has a new name. Those keep their order.
  const renamed = Object.keys(model).filter((key) => !Object.hasOwn(value, key) && hasMarker(key));
  const entries = Object.entries(value).map(([key, child]) => {
    const theirs = Object.hasOwn(model, key) ? key : (renamed.shift() ?? key);
    return [theirs === key ? key : redactText(key, theirs), redactValue(child, model[theirs], redactText)] as const;
  });
  return Object.fromEntries(entries);
}
