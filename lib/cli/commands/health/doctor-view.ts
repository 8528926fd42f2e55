import type { Diagnosis } from '../../../features/health/doctor.ts';
import { plural } from '../../../text/wording.ts';
import type { Screen, Style } from '../../text/screen.ts';
import { labelled } from '../../text/labelled.ts';

export function renderDiagnosis({ checks, repaired }: Diagnosis, screen: Screen): string {
  const width = Math.max(...[...checks, ...repaired].map(({ name }) => name.length));
  const lines = (mark: string, style: Style, name: string, text: string): string[] =>
    labelled(`${mark.padEnd(5)}  ${name.padEnd(width)}`, text, screen, style);
  const problems = checks.filter(({ ok }) => !ok).length;
  return [
    ...repaired.flatMap(({ name, message }) => lines('fixed', 'cyan', name, message)),
    ...checks.flatMap(({ ok, name, message, hint }) =>
      ok ? lines('ok', 'green', name, message) : lines('FAIL', 'red', name, `${message}\n${hint}`),
    ),
    '',
    problems === 0 ? 'No problems.' : `${plural(problems, 'problem')}.`,
  ].join('\n');
}
