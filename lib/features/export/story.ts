import type { Session } from '../../model/session.ts';
import type { Summary } from '../../model/summary.ts';
import type { SessionEvent } from '../../model/timeline.ts';
import type { Turn } from '../../model/turn.ts';
import type { Overview } from '../../sessions/overview.ts';
import { countRedactions } from '../../sessions/redactions.ts';
import { blockOf, subagentBlock, type Block } from './blocks.ts';

/** One turn as an export shows it. */
export interface Section {
  /** Turn 0 holds whatever came before the first prompt. */
  readonly number: number;
  readonly prompt?: SessionEvent;
  readonly blocks: Block[];
}

/** A session arranged for reading. */
export interface Story extends Overview {
  readonly summary: Summary;
  readonly redactions: number;
  readonly sections: readonly Section[];
}

interface Container {
  readonly blocks: Block[];
  readonly depth: number;
}

/** Subagents below this depth are shown beside their parents. */
const MAX_DEPTH = 8;
const UNDONE: Block = { type: 'remark', text: "This turn's changes to files were later undone" };

export function storyOf(session: Session, overview: Overview, shown: readonly Turn[] = session.turns): Story {
  const redactions = Object.values(countRedactions(session.events)).reduce((sum, count) => sum + count, 0);
  return { ...overview, summary: session.summary, redactions, sections: sectionsOf(shown) };
}

/** A subagent's blocks go inside the latest call that started or resumed it, which may be in an earlier turn. */
export function sectionsOf(turns: readonly Turn[]): Section[] {
  const containers = new Map<string, Container>();
  const sectionOf = ({ number, prompt, steps, undone }: Turn): Section => {
    const top: Container = { blocks: undone ? [UNDONE] : [], depth: 0 };
    for (const step of steps) {
      const block = blockOf(step);
      if (!block) continue;
      const { blocks, depth } = containerOf(step.event, top, containers);
      blocks.push(block);
      const started = step.tool?.subagent;
      if (started !== undefined && block.type === 'tool')
        containers.set(started, depth < MAX_DEPTH ? { blocks: block.blocks, depth: depth + 1 } : { blocks, depth });
    }
    return { number, prompt, blocks: top.blocks };
  };
  return turns.map(sectionOf).filter(({ prompt, blocks }) => prompt ?? blocks.length > 0);
}

function containerOf({ subagent }: SessionEvent, top: Container, containers: Map<string, Container>): Container {
  if (subagent === undefined) return top;
  const known = containers.get(subagent);
  if (known) return known;
  const standIn = subagentBlock(subagent);
  const container = { blocks: standIn.blocks, depth: 1 };
  top.blocks.push(standIn);
  containers.set(subagent, container);
  return container;
}
