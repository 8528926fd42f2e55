import type { Repository } from '../../../git/repository.ts';
import type { SetupResult } from '../../../install/changes.ts';
import type { EnableResult } from '../../../install/enable.ts';
import { shortPath } from '../../../install/short-path.ts';
import { plural } from '../../../text/wording.ts';
import type { Screen } from '../../text/screen.ts';
import { prose } from '../../text/wrap.ts';

export function renderEnabled(
  result: EnableResult & { importable: number },
  repository: Repository,
  screen: Screen,
): string {
  const agents = result.agents.flatMap(({ name, label, changed }) =>
    changed
      ? [screen.paint('bold', `Enabled ${label}`), ...fileLines(result, name, repository, screen)]
      : [`${label} is already enabled.`],
  );
  const warnings = result.warnings.map(({ file, message, remedy = 'Run `libra agent enable` to mend it.' }) => {
    const text = prose(`warning: ${shortPath(file, repository)}: ${message}. ${remedy}`, screen.width);
    return text.replace('warning:', (label) => screen.paint('yellow', label));
  });
  const next = 'Start a new session as usual; `libra agent session list` will show it.';
  const earlier = `Found ${plural(result.importable, 'earlier session')} here. \`libra agent import\` brings in the history.`;
  const history = result.importable > 0 ? [prose(earlier, screen.width)] : [];
  const recalling = result.agents.filter(({ name }) => result.mcp.includes(name)).map(({ label }) => label);
  const recall = `The MCP server "libra" is registered with ${recalling.join(', ')}. Approve it if the agent asks.`;
  return paragraphs(
    agents,
    recalling.length > 0 ? [prose(recall, screen.width)] : [],
    result.notes.map((note) => prose(note, screen.width)),
    history,
    warnings.length > 0 ? warnings : [next],
  );
}

export function renderDisabled(result: SetupResult, onlyMcp: boolean, repository: Repository, screen: Screen): string {
  const notes = result.notes.map((note) => prose(note, screen.width));
  const agents = result.agents
    .filter(({ changed }) => changed)
    .flatMap(({ name, label }) => [
      screen.paint('bold', onlyMcp ? `Removed the MCP server from ${label}` : `Disabled ${label}`),
      ...fileLines(result, name, repository, screen),
    ]);
  if (agents.length === 0) return paragraphs(['Nothing to disable here.'], notes);
  const next = 'Recorded sessions are kept. `libra agent enable` starts recording again.';
  return paragraphs(agents, notes, onlyMcp ? [] : [next]);
}

function fileLines({ files }: SetupResult, name: string, repository: Repository, { paint }: Screen): string[] {
  return files
    .filter(({ agent }) => agent === name)
    .map(({ change, path }) => `  ${paint('dim', change)}  ${shortPath(path, repository)}`);
}

function paragraphs(...groups: readonly string[][]): string {
  return groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
