import type { SupportedAgent } from '../../../features/health/supported.ts';
import { printable } from '../../../text/printable.ts';
import type { Screen } from '../../text/screen.ts';
import { renderTable } from '../../text/table.ts';

const yesOrNo = (flag: boolean | null): string => (flag === null ? '-' : flag ? 'yes' : 'no');

function globalCell({ global, supports }: SupportedAgent): string {
  if (global) return printable(global.join(', ')) || 'every folder';
  return supports.global ? 'off' : '-';
}

export function renderAgents({ agents }: { agents: readonly SupportedAgent[] }, screen: Screen): string {
  return renderTable<SupportedAgent>(
    agents,
    [
      { heading: 'AGENT', cell: ({ name }) => name, style: 'yellow' },
      { heading: 'NAME', cell: ({ label }) => label, rank: 1 },
      { heading: 'FOUND', cell: ({ present }) => yesOrNo(present) },
      { heading: 'HOOKS', cell: ({ scope }) => scope ?? 'remove only' },
      { heading: 'CAPTURE', cell: ({ supports }) => yesOrNo(supports.capture) },
      {
        heading: 'IMPORT',
        cell: ({ supports }) => (supports.import && !supports.find ? 'by --path' : yesOrNo(supports.import)),
      },
      { heading: 'RESUME IN', cell: ({ supports }) => yesOrNo(supports.resume) },
      { heading: 'GLOBAL', cell: globalCell },
    ],
    screen,
  );
}
