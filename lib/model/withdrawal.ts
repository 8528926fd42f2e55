import type { AgentTraceEvent } from './event.ts';

/** What decides an event's place in the tree of a conversation. */
type TreeEvent = Pick<
  AgentTraceEvent,
  'id' | 'kind' | 'ordinal' | 'from_prompt' | 'after_prompt' | 'turns' | 'from_ordinal'
>;

/** A prompt in the tree of a conversation, with the events that followed it on its branch. */
interface Branch {
  readonly parent: Branch | undefined;
  readonly events: TreeEvent[];
}

/** The events that are not on the way to the conversation's end, because a person took their turns back. */
export function withdrawnIn(events: readonly TreeEvent[]): Set<TreeEvent> {
  if (!events.some(({ kind }) => kind === 'withdrawal')) return new Set();
  const byPrompt = new Map<string, Branch>();
  let head: Branch | undefined;
  for (const event of events) {
    if (event.kind === 'withdrawal') head = headAfter(event, head, byPrompt);
    if (event.kind === 'prompt') byPrompt.set(placeOf(event.id), (head = { parent: head, events: [] }));
    head?.events.push(event);
  }
  const abandoned = new Set(byPrompt.values());
  for (; head; head = head.parent) abandoned.delete(head);
  return new Set([...abandoned].flatMap((branch) => branch.events));
}

/** A prompt that an older reader took for a notice keeps that kind in its id. */
function placeOf(id: string): string {
  return id.replace(/^(?:prompt|notice):/, '');
}

/** A withdrawal that names a prompt which the session lacks changes nothing. */
function headAfter(
  { from_prompt, after_prompt, from_ordinal = Infinity, turns = 0 }: TreeEvent,
  head: Branch | undefined,
  byPrompt: ReadonlyMap<string, Branch>,
): Branch | undefined {
  if (after_prompt !== undefined) return byPrompt.get(placeOf(after_prompt)) ?? head;
  const first = from_prompt === undefined ? undefined : byPrompt.get(placeOf(from_prompt));
  if (first) return first.parent;
  let branch = head;
  for (let left = turns; left > 0 && branch; left--) branch = branch.parent;
  while (branch && (branch.events[0]?.ordinal ?? -1) >= from_ordinal) branch = branch.parent;
  return branch;
}
