import { isObject } from '../../support/json.ts';
import { fieldOf, textOf } from '../content.ts';
import { numberOf, type Fields } from '../opencode-core/messages.ts';

const SUBAGENT_TASK = /^You are a subagent spawned by another session\.\s*/;
const SUBAGENT_RESULT = /^<subagent [^>]*>\n|\n<\/subagent>$/g;

/** A message of version 2 holds its own content. This gives that as the parts of version 1. */
export function partsIn(message: Fields): Fields[] {
  if (message.type === 'user') {
    const files = objectsIn(message.files).map(({ name }) => ({ type: 'file', filename: name }));
    return [{ type: 'text', text: fieldOf(message, 'text')?.replace(SUBAGENT_TASK, '') }, ...files];
  }
  const [id, start] = [fieldOf(message, 'id'), numberOf(message.time, 'created')];
  const content = objectsIn(message.content);
  const texts = (type: string): Fields[] =>
    content
      .filter((block) => block.type === type)
      .map(({ text }, index) => ({ id: `${id}.${index}`, type, text, time: { start } }));
  const calls = content.filter(({ type }) => type === 'tool').map((call) => toolPart(id, call));
  return [...texts('reasoning'), ...texts('text'), ...calls];
}

function toolPart(messageId: string | undefined, call: Fields): Fields {
  const { status, input, content, error, metadata } = isObject(call.state) ? call.state : ({} as Fields);
  const text = content === undefined ? undefined : textOf(content);
  const state = {
    status: status === 'streaming' ? 'pending' : status,
    input,
    output: call.name === 'subagent' ? text?.replace(SUBAGENT_RESULT, '') : text,
    error: fieldOf(error, 'message'),
    metadata,
    time: { start: numberOf(call.time, 'ran'), end: numberOf(call.time, 'completed') },
  };
  return { id: `${messageId}.${fieldOf(call, 'id')}`, type: 'tool', tool: call.name, callID: call.id, state };
}

function objectsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
