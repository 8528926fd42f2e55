import * as v from 'valibot';
import { MATCHER_CLASSES, NEUTRAL_EVENTS } from '../../hookfile/target.ts';

/** Stands for the folder that the extension is loaded from. */
export const ROOT_TOKEN = '${extensionRoot}';

/** Far larger limits overflow a tool's timer, which then fires at once. */
const MAX_SECONDS = 86_400;

const text = v.string('must be a string');
const filledText = v.pipe(text, v.regex(/\S/, 'must not be empty'));

const oneOf = <const Options extends readonly string[]>(
  options: Options,
): v.PicklistSchema<Options, v.ErrorMessage<v.PicklistIssue>> =>
  v.picklist(
    options,
    ({ received }) => `must be ${options.map((option) => `"${option}"`).join(' or ')}, not ${received}`,
  );

const shapeFault = ({ input, path }: v.ObjectIssue): string =>
  input === undefined && path ? 'is missing' : 'must be an object';

export const HOOK_FIELDS = {
  id: filledText,
  event: oneOf(NEUTRAL_EVENTS),
  command: filledText,
  powershell: v.optional(filledText),
  matcher: v.optional(oneOf(MATCHER_CLASSES)),
  timeLimit: v.optional(
    v.pipe(
      v.number('must be a number of seconds'),
      v.gtValue(0, 'must be above 0'),
      v.maxValue(MAX_SECONDS, `must be at most ${MAX_SECONDS} seconds`),
    ),
  ),
  description: v.optional(text),
};

export const Extension = v.object(
  {
    // Given a name with a space, a tool silently loads no hooks.
    name: v.pipe(text, v.regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'must be lower-case letters and digits, joined by hyphens')),
    version: filledText,
    description: v.optional(text),
    hooks: v.array(v.object(HOOK_FIELDS, shapeFault), 'must be an array'),
  },
  shapeFault,
);

export type Extension = v.InferOutput<typeof Extension>;
export type NeutralHook = Extension['hooks'][number];
