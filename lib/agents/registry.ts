import type { Target } from '../hookfile/target.ts';
import { usageError } from '../model/errors.ts';
import type { ToolCall } from '../model/event.ts';
import type { ToolView } from '../model/tool-view.ts';
import type { Agent, RetiredAgent } from './agent.ts';
import { antigravity } from './antigravity/index.ts';
import { claudeCode } from './claude-code/index.ts';
import { cline } from './cline/index.ts';
import { codex } from './codex/index.ts';
import { subjectOf } from './content.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import { kilo } from './kilo/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';
import { qwen } from './qwen/index.ts';
import type { TranscriptSource } from './source.ts';
import { vscode } from './vscode/index.ts';

/** The agents whose sessions libra captures. */
export const agents: readonly Agent[] = [
  claudeCode,
  codex,
  copilot,
  opencode,
  kilo,
  antigravity,
  pi,
  qwen,
  cline,
  cursor,
  vscode,
];

export const uninstallOnly: readonly RetiredAgent[] = [gemini];

/** The tools that extensions are rendered for. */
export async function loadTargets(): Promise<Target[]> {
  const modules = await Promise.all([
    import('./claude-code/target.ts'),
    import('./gemini/target.ts'),
    import('./copilot/target.ts'),
    import('./antigravity/target.ts'),
  ]);
  return modules.map(({ target }) => target);
}

export function findAgent(name: string): Agent | undefined {
  return agents.find((agent) => agent.name === name || agent.provider === name);
}

/** Undefined for an agent whose history libra does not read. */
export async function sourceOf(agent: string): Promise<TranscriptSource | undefined> {
  return findAgent(agent)?.transcripts?.();
}

export function agentNamed(name: string): Agent {
  const agent = findAgent(name);
  if (agent) return agent;
  throw usageError(
    `"${name}" is not an agent that libra captures`,
    `Use one of: ${agents.map((a) => a.name).join(', ')}.`,
  );
}

/** A stored tool call in neutral terms. A session from a newer libra may be of an agent that this one lacks. */
export function viewTool(agent: string, tool: ToolCall): ToolView {
  return findAgent(agent)?.viewTool(tool) ?? { action: 'other', subject: subjectOf(tool.input), edits: [] };
}
