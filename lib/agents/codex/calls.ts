import { unescape } from 'node:querystring';
import type { ToolCall } from '../../model/event.ts';
import { isObject, tryParseJson } from '../../support/json.ts';
import { normalise } from '../../text/paths.ts';
import type { Draft } from '../agent.ts';
import { fieldOf, textOf } from '../content.ts';
import type { RecordKeeper } from '../jsonl/format.ts';
import type { Memory } from './memory.ts';
import type { Place } from './place.ts';
import { scriptError, scriptInput } from './script.ts';
import { exitOf, PATCH, pathsOf, resultOf, SHELL } from './tools.ts';

type Payload = Record<string, unknown>;

const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec']);

/** A tool call or its result in the raw model traffic, under the names and structure that the hooks use. */
export function callDrafts(payload: Payload, place: Place, memory: Memory, keeper: RecordKeeper): Draft[] {
  const type = fieldOf(payload, 'type') ?? '';
  if (!/_call(?:_output)?$/.test(type)) return [];
  const id = fieldOf(payload, 'call_id') ?? place.idOf('tool').slice('tool:'.length);
  if (type.endsWith('_output')) return outputDrafts(id, textOf(payload.output), memory, keeper);

  const namespace = fieldOf(payload, 'namespace') ?? '';
  const ownName = fieldOf(payload, 'name') ?? type.replace(/_call$/, '');
  const name = namespace.startsWith('mcp') ? `${namespace.replace(/__$/, '')}__${ownName}` : ownName;
  const input = tryParseJson(fieldOf(payload, 'arguments')) ?? payload.arguments ?? payload.input ?? payload.action;
  if (name === 'exec' && memory.hasItems) {
    memory.scripts = [...(memory.scripts ?? []), [id, keeper.keep()]];
    return [];
  }
  if (name === 'exec' && typeof input === 'string') return [toolDraft({ id, name, input: scriptInput(input) })];
  if (name === PATCH) return [toolDraft({ id, name, input: { command: fieldOf(input, 'input') ?? input } })];
  if (!SHELL_TOOLS.has(name) || !isObject(input)) return [toolDraft({ id, name, input })];
  const draft = toolDraft({ id, name: SHELL, input: { command: commandLine(input.cmd ?? input.command) } });
  const folder = fieldOf(input, 'workdir', 'working_directory');
  return [folder ? { ...draft, cwd: normalise(folder, memory.cwd ?? '/') } : draft];
}

/** Codex's own record of a finished call. In code mode it is the only one, since the model sent a script. */
export function itemDrafts(payload: Payload, memory: Memory): Draft[] {
  const item = payload.type === 'item_completed' && isObject(payload.item) ? payload.item : legacyItem(payload);
  const id = fieldOf(item, 'id');
  if (!item || !id) return [];
  const failed = item.status === 'failed' || item.status === 'declined' || undefined;
  switch (item.type) {
    case 'UserMessage':
      // A migration numbers the items that it makes up, and has none for a script's commands.
      memory.hasItems = memory.hasItems !== undefined && !/^item-\d+$/.test(id);
      return [];
    case 'CommandExecution': {
      if (item.source === 'user_shell') memory.shellEscape = id;
      const exit = exitOf(item.exit_code);
      const input = { command: commandLine(item.command) };
      const draft = toolDraft({ id, name: SHELL, input, output: textOf(item.aggregated_output), failed, ...exit });
      const cwd = fieldOf(item, 'cwd');
      return [{ ...draft, cwd: cwd?.startsWith('file:///') ? pathOfUrl(cwd) : memory.cwd }];
    }
    case 'FileChange': {
      const output = textOf(item.stdout) + textOf(item.stderr);
      return [toolDraft({ id, name: PATCH, input: { command: patchOf(item.changes) }, output, failed })];
    }
    case 'McpToolCall': {
      const name = `mcp__${textOf(item.server)}__${textOf(item.tool)}`;
      const output = textOf(
        isObject(item.result) ? item.result.content : (fieldOf(item.error, 'message') ?? item.error),
      );
      return [toolDraft({ id, name, input: item.arguments, output, failed })];
    }
    case 'SubAgentActivity':
      return item.kind === 'started' ? [toolDraft({ id, subagent: fieldOf(item, 'agent_thread_id') })] : [];
    default:
      return [];
  }
}

function legacyItem(payload: Payload): Payload | undefined {
  if (payload.type === 'sub_agent_activity') return { ...payload, type: 'SubAgentActivity', id: payload.event_id };
  if (payload.type === 'mcp_tool_call_end' && isObject(payload.invocation) && isObject(payload.result)) {
    const { Ok: result, Err: error } = payload.result;
    const status = error === undefined ? 'completed' : 'failed';
    return { ...payload.invocation, type: 'McpToolCall', id: payload.call_id, status, result, error };
  }
  if (payload.type !== 'patch_apply_end') return undefined;
  return {
    ...payload,
    type: 'FileChange',
    id: payload.call_id,
    status: payload.success === false ? 'failed' : 'completed',
  };
}

function outputDrafts(id: string, text: string, memory: Memory, keeper: RecordKeeper): Draft[] {
  const script = memory.scripts?.find(([call]) => call === id);
  if (script) {
    memory.scripts = memory.scripts?.filter((other) => other !== script);
    const output = scriptError(text);
    if (output === undefined) return [];
    const call = keeper.recall(script[1]);
    const input = scriptInput(fieldOf(isObject(call) && call.payload, 'input') ?? '');
    return [toolDraft({ id, name: 'exec', input, output, failed: true })];
  }
  const wrapped = text.startsWith('{"output":') ? tryParseJson(text) : undefined;
  if (isObject(wrapped) && isObject(wrapped.metadata)) {
    return [toolDraft({ id, output: textOf(wrapped.output), ...exitOf(wrapped.metadata.exit_code) })];
  }
  const failed = /^(?:apply_patch verification failed|aborted|Script failed|unsupported call)/.test(text) || undefined;
  return [toolDraft({ id, failed, ...resultOf(text) })];
}

function toolDraft(tool: ToolCall): Draft {
  return { id: `tool:${tool.id}`, kind: 'tool-use', tool, paths: pathsOf(tool.name, tool.input) };
}

/** Unlike `fileURLToPath`, this accepts a URL from another operating system, and one that is badly escaped. */
function pathOfUrl(url: string): string {
  return unescape(url.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, ''));
}

/** The script in `["bash", "-lc", script]`, or the words of any other command. */
function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return textOf(command);
  return /^-(?:l?c|Command)$/.test(textOf(command.at(-2))) ? textOf(command.at(-1)) : command.map(textOf).join(' ');
}

/** The patch that makes these changes, for a call whose own text is not in the rollout. */
function patchOf(changes: unknown): string {
  const sections = Object.entries(isObject(changes) ? changes : {}).map(([path, change]) => {
    const type = fieldOf(change, 'type');
    if (type === 'delete') return `*** Delete File: ${path}\n`;
    if (type === 'add')
      return `*** Add File: ${path}\n${(fieldOf(change, 'content') ?? '').replaceAll(/(.*)\n|(.+)$/g, '+$1$2\n')}`;
    const moved = fieldOf(change, 'move_path');
    return `*** Update File: ${path}\n${moved ? `*** Move to: ${moved}\n` : ''}${fieldOf(change, 'unified_diff') ?? ''}`;
  });
  return `*** Begin Patch\n${sections.join('')}*** End Patch\n`;
}
