import { agentNamed } from '../../../agents/registry.ts';
import type { SetupResult } from '../../../install/changes.ts';
import type { DisableResult } from '../../../install/disable.ts';
import type { EnableResult } from '../../../install/enable.ts';
import type { GlobalResult } from '../../../install/global.ts';
import { shortPath, type Surroundings } from '../../../install/short-path.ts';
import { groupBy } from '../../../support/collections.ts';
import { plural } from '../../../text/wording.ts';
import { AGENT_NAMES } from '../../flags.ts';
import type { Screen } from '../../text/screen.ts';
import { prose } from '../../text/wrap.ts';

type View = Screen & { readonly around: Surroundings };

const labelsOf = (agents: readonly { readonly label: string }[]): string => agents.map(({ label }) => label).join(', ');

export function renderEnabled(result: EnableResult & { importable: number }, withMcp: boolean, view: View): string {
  const earlier = `Found ${plural(result.importable, 'earlier session')} here. \`libra import\` brings in the history.`;
  return enabledText(result, withMcp, result.importable > 0 ? [earlier] : [], view);
}

export function renderEnabledGlobally(result: EnableResult & GlobalResult, withMcp: boolean, view: View): string {
  const others = 'To leave one clone out, run `libra disable --local` in it.';
  return enabledText(result, withMcp, [...reachOf(result, view), others], view);
}

export function renderDisabled(result: DisableResult, onlyMcp: boolean, view: View): string {
  const removals = removalLines(result, onlyMcp, view);
  const optOut = onlyMcp || result.opted_out.length === 0 ? [] : [optOutText(result)];
  if (removals.length + optOut.length === 0) return paragraphs(view, ['Nothing to disable here.'], result.notes);
  const enable = optOut.length > 0 ? 'enable --local' : 'enable';
  const next = onlyMcp ? [] : [`Recorded sessions are kept. \`libra ${enable}\` starts recording again.`];
  return [removals.join('\n'), paragraphs(view, optOut, result.notes, next)].filter(Boolean).join('\n\n');
}

export function renderOptedOut(result: DisableResult, view: View): string {
  const next = 'No tracked file has changed, and recorded sessions are kept. `libra enable --local` opts in again.';
  return paragraphs(view, [optOutText(result)], [next]);
}

export function renderDisabledGlobally(result: GlobalResult, onlyMcp: boolean, view: View): string {
  const removals = removalLines(result, onlyMcp, view);
  const reach = onlyMcp ? [] : reachOf(result, view);
  const next = 'Recorded sessions are kept, and a clone that was enabled by itself is still recorded.';
  const ending = removals.length === 0 ? ['Nothing user-wide to disable.'] : onlyMcp ? [] : [next];
  return [removals.join('\n'), paragraphs(view, reach, result.notes, ending)].filter(Boolean).join('\n\n');
}

function enabledText(result: EnableResult, withMcp: boolean, more: readonly string[], view: View): string {
  const agents = result.agents.flatMap(({ name, label, changed }) =>
    changed
      ? [view.paint('bold', `Enabled ${label}`), ...fileLines(result, name, view)]
      : [`${label} is already enabled.`],
  );
  const warnings = result.warnings.map(({ file, message, scope, remedy }) => {
    const mend = remedy ?? `Run \`libra enable${scope === 'user' ? ' --global' : ''}\` to mend it.`;
    const text = prose(`warning: ${shortPath(file, view.around)}: ${message}. ${mend}`, view.width);
    return text.replace('warning:', (label) => view.paint('yellow', label));
  });
  const next = 'Start a new session as usual; `libra session list` will show it.';
  return [
    paragraphs(view, foundLines(result)),
    agents.join('\n'),
    paragraphs(view, mcpLines(result, withMcp), result.notes, more),
    warnings.length > 0 ? warnings.join('\n') : next,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function mcpLines({ agents, mcp }: EnableResult, wasAsked: boolean): string[] {
  const having = agents.filter(({ name }) => mcp.includes(name));
  const lacking = agents.filter(({ name }) => wasAsked && !mcp.includes(name));
  return [
    having.length > 0 && `The MCP server "libra" is registered with ${labelsOf(having)}. Approve it if the agent asks.`,
    lacking.length > 0 &&
      `libra cannot register the MCP server with ${labelsOf(lacking)} this way. Add the command \`libra mcp\` in the agent's own settings.`,
  ].filter((line) => line !== false);
}

function foundLines({ found }: EnableResult): string[] {
  const [used, unused] = [found.filter((one) => one.used), found.filter((one) => !one.used)];
  return [
    used.length > 0 && `Used on this machine: ${labelsOf(used)}`,
    unused.length > 0 && `Installed, with no session yet: ${labelsOf(unused)}`,
  ].filter((line) => line !== false);
}

/** One sentence for each set of agents that share their folders. */
function reachOf({ folders }: GlobalResult, { around }: View): string[] {
  const places = (list: readonly string[]): string => list.map((folder) => shortPath(folder, around)).join(', ');
  return [...groupBy(Object.entries(folders), ([, list]) => places(list))].map(([under, entries]) => {
    const names = labelsOf(entries.map(([name]) => agentNamed(name)));
    return `Recording every repository${under && ` under ${under}`}, and later clones too, for ${names}.`;
  });
}

function optOutText({ agents, opted_out }: DisableResult): string {
  const chosen = agents.filter(({ name }) => opted_out.includes(name));
  const what =
    chosen.length === AGENT_NAMES.length ? 'nothing is recorded' : `nothing of ${labelsOf(chosen)} is recorded`;
  return `This clone has opted out: ${what} in any of its work trees, whatever hooks the team or you have installed.`;
}

function removalLines(result: SetupResult, onlyMcp: boolean, view: View): string[] {
  return result.agents
    .filter(({ changed }) => changed)
    .flatMap(({ name, label }) => [
      view.paint('bold', onlyMcp ? `Removed the MCP server from ${label}` : `Disabled ${label}`),
      ...fileLines(result, name, view),
    ]);
}

function fileLines({ files }: SetupResult, name: string, { paint, around }: View): string[] {
  return files
    .filter(({ agent }) => agent === name)
    .map(({ change, path }) => `  ${paint('dim', change)}  ${shortPath(path, around)}`);
}

function paragraphs({ width }: Screen, ...groups: readonly (readonly string[])[]): string {
  return groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => prose(line, width)).join('\n'))
    .join('\n\n');
}
