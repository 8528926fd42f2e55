import { sep } from 'node:path';
import type { PastCall, PastMessage } from '../../agents/resumer.ts';
import type { Call, Step } from '../../model/turn.ts';
import { isObject } from '../../support/json.ts';
import { mapStrings } from '../../support/strings.ts';
import { escapeRegExp } from '../../text/quoting.ts';

/** What the main agent was told and said in the turns that stand, with the paths of the machine that recorded it moved to `workTree`. */
export function conversationOf(steps: readonly Step[], workTree: string): PastMessage[] {
  const messages = steps.flatMap((step): PastMessage[] => {
    const { kind, text, subagent, withdrawn } = step.event;
    if (subagent !== undefined || withdrawn) return [];
    if (step.tool) return [pastCall(step)];
    if (!text?.trim()) return [];
    if (kind === 'reply') return [{ role: 'assistant', text }];
    if (kind === 'rewind') return [{ role: 'user', text: `(${text})` }];
    return kind === 'prompt' || kind === 'notice' ? [{ role: 'user', text }] : [];
  });
  const root = recordedRoot(steps);
  return root === undefined ? messages : mapStrings(messages, pathMover(root, workTree));
}

function pastCall({ tool, view: { action, subject } }: Call): PastCall {
  return {
    role: 'tool',
    // Model providers refuse any other name, and an input that is not an object.
    name: (tool.name || 'tool').replaceAll(/[^\w-]/g, '_').slice(0, 64),
    input: isObject(tool.input) ? tool.input : { input: tool.input ?? '' },
    command: action === 'shell' ? subject : undefined,
    output: tool.output || (tool.output === undefined ? '(the call did not finish)' : '(no output)'),
    failed: tool.failed ?? false,
  };
}

/** The work tree that the session ran in, with `/`, as the first call that names a file in full shows it. */
function recordedRoot(steps: readonly Step[]): string | undefined {
  for (const step of steps) {
    const [file] = step.event.files ?? [];
    const path = step.tool ? step.view.subject.replaceAll('\\', '/') : '';
    if (
      file &&
      /^(?:~|[a-z]:[^,]*|\/[^,]+)\//i.test(path) &&
      path.endsWith(`/${file}`) &&
      path.length > file.length + 1
    )
      return path.slice(0, -file.length - 1);
  }
  return undefined;
}

/** Makes a function that moves the paths under `root` to `workTree`. Windows spells one path with either slash, in any case. */
function pathMover(root: string, workTree: string): (text: string) => string {
  const escaped = escapeRegExp(root);
  const [, drive, rest = escaped] = /^([a-z]):(.*)/i.exec(escaped) ?? [];
  const start = drive ? String.raw`(?:${drive}:|(?<![\w/])/${drive})` : '';
  const folder = start + rest.replaceAll('/', String.raw`[\\/]{1,2}`);
  const tail = String.raw`((?:\\{1,2}[^\s\\/"'${'`'}<>|:*?]+)*)`;
  const pattern = new RegExp(String.raw`${folder}(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])${tail}`, drive ? 'giu' : 'gu');
  return (text) => text.replace(pattern, (_, inside: string) => workTree + inside.replaceAll(/\\+/g, sep));
}
