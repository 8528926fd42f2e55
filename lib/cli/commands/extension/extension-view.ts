import { relative } from 'node:path';
import type { CheckResult } from '../../../features/extension/check.ts';
import { describeProblem } from '../../../features/extension/declaration.ts';
import type { RenderResult } from '../../../features/extension/render.ts';
import type { Gap } from '../../../features/extension/translate.ts';
import { MATCHER_CLASSES, NEUTRAL_EVENTS, type Target } from '../../../hookfile/target.ts';
import { isWithin } from '../../../support/paths.ts';
import { plural } from '../../../text/wording.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable } from '../../text/table.ts';
import { widthOf } from '../../text/width.ts';

type Row = readonly [neutral: string, native: (target: Target) => string];

export function renderRendered({ name, targets, gaps, warnings }: RenderResult, cwd: string, screen: Screen): string {
  const shown = (folder: string): string => oneLine(isWithin(folder, cwd) ? relative(cwd, folder) || '.' : folder);
  return [
    ...targets.map(({ label, folder }) => `Rendered ${name} for ${label} in ${shown(folder)}`),
    ...warnings.map((problem) => `${screen.paint('yellow', 'warning:')} ${oneLine(describeProblem(problem))}`),
    ...gaps.map((gap) => gapLine(gap, screen)),
  ].join('\n');
}

export function renderChecked({ valid, name, hooks = 0, errors, gaps }: CheckResult, screen: Screen): string {
  return [
    ...errors.map((problem) => `${screen.paint('red', 'error:')} ${oneLine(describeProblem(problem))}`),
    ...gaps.map((gap) => gapLine(gap, screen)),
    valid ? `${name} is valid, with ${plural(hooks, 'hook')}.` : `Found ${plural(errors.length, 'error')}.`,
  ].join('\n');
}

export function renderTargets({ targets }: { targets: readonly Target[] }, screen: Screen): string {
  const rows: Row[] = [
    ...NEUTRAL_EVENTS.map((event): Row => [event, ({ events }) => events[event] ?? 'no counterpart']),
    ...MATCHER_CLASSES.map((name): Row => [`matcher ${name}`, ({ matchers }) => matchers[name]]),
    ['timeLimit', ({ time }) => time?.unit ?? 'left out'],
    ['${extensionRoot}', ({ rootToken }) => rootToken ?? 'relative path'],
  ];
  const tableOf = (some: readonly Target[]): string => {
    const columns = some.map((target) => ({ heading: target.name, cell: ([, native]: Row) => native(target) }));
    return renderTable(rows, [{ heading: 'neutral', cell: ([neutral]) => neutral }, ...columns], screen);
  };
  const whole = tableOf(targets);
  if (whole.split('\n').every((line) => widthOf(line) <= screen.width)) return whole;
  const half = Math.ceil(targets.length / 2);
  return [targets.slice(0, half), targets.slice(half)].map(tableOf).join('\n\n');
}

function gapLine({ hook, event, target, reason }: Gap, { paint }: Screen): string {
  return `${paint('yellow', 'gap:')} "${oneLine(hook)}" (${event}) on ${target}: ${reason}`;
}
