import type { Step } from '../model/turn.ts';
import { commandsOf } from '../text/shell.ts';

/** Agents join the server's name to the tool's in several ways: `mcp__libra__search`, `libra_search`, `libra-search`. */
const MCP_TOOL = /(?:^|[\W_])libra[\W_]+(?:search|sessions|show|why|review)$/;
/** Some agents call a server only from a script. */
const MCP_CALL = /\btools\.libra\.\w+\(/;
const PROGRAM = /(?:^|[/\\])libra(?:\.\w+)?$/;
const RUNNERS = new Set(['npx', 'pnpx', 'bunx', 'pnpm', 'yarn', 'node', 'env', 'time', 'timeout']);

/** Whether an agent asked libra here. The question and its answer would match every later search for the same thing. */
export function isOwnQuery(step: Step): boolean {
  if (!step.tool) return false;
  const { action, subject } = step.view;
  if (action !== 'shell') return MCP_TOOL.test(step.tool.name ?? '') || MCP_CALL.test(subject);
  return subject.includes('libra') && commandsOf(subject).some(({ words }) => runsLibra(words));
}

function runsLibra(words: readonly string[]): boolean {
  return words.slice(0, RUNNERS.has(words[0] ?? '') ? 4 : 1).some((word) => PROGRAM.test(word));
}
