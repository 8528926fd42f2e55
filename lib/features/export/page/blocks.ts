import { clipped } from '../../../text/printable.ts';
import type { Block, ToolBlock } from '../blocks.ts';
import { plural } from '../../../text/wording.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { diffCounts, renderDiff } from '../../../pages/diff.ts';
import { prose } from './prose.ts';

const LONGEST_SUMMARY = 200;

export function renderBlocks(blocks: readonly Block[]): Content {
  return blocks.map(renderBlock);
}

function renderBlock(block: Block): Markup {
  switch (block.type) {
    case 'reply':
      return prose(block.text);
    case 'reasoning':
      return folded('aside', 'Thinking', block.text.replaceAll('**', ''), undefined, prose(block.text));
    case 'notice':
      return folded('aside', 'Notice', block.text, undefined, output(block.text));
    case 'remark':
      return markup`<p class="remark"><span>${block.text}</span></p>`;
    case 'changes': {
      const diffs = block.diffs.map((diff) => renderDiff(diff, diff.path));
      return folded('changes', block.name, block.subject, diffCounts(block.diffs), diffs);
    }
    case 'tool':
      return renderTool(block);
  }
}

function renderTool(block: ToolBlock): Markup {
  const { name, action, subject, failure, diffs, blocks } = block;
  const calls = blocks.filter(({ type }) => type === 'tool').length;
  const badges = [
    failure ? markup`<span class="minus">${failure}</span>` : diffCounts(diffs),
    blocks.length > 0 && markup`<span class="count">${calls > 0 ? plural(calls, 'call') : 'subagent'}</span>`,
  ];
  const body = [
    renderInput(block),
    diffs.map((diff) => renderDiff(diff, (diffs.length > 1 || diff.path !== subject) && diff.path)),
    blocks.length > 0 && markup`<div class="subagent">${renderBlocks(blocks)}</div>`,
    renderResult(block),
  ];
  return folded(`tool ${failure ? 'failed' : action}`, name, subject, badges, body);
}

function renderInput({ action, subject, input }: ToolBlock): Content {
  const isCommand = ([, value]: readonly [string, string]): boolean => action === 'shell' && value === subject;
  const fields = input.filter((field) => !isCommand(field));
  return [
    input.some(isCommand) && markup`<pre class="command">${subject}</pre>`,
    fields.length > 0 &&
      markup`<dl class="input">${fields.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`,
  ];
}

/** A subagent's result is its last reply, which is Markdown and may be among its blocks already. */
function renderResult({ blocks, failure, output: text }: ToolBlock): Content {
  if (text === '') return undefined;
  if (blocks.length === 0 || failure) return output(text);
  return !blocks.some((block) => block.type === 'reply' && block.text.trim() === text.trim()) && prose(text);
}

function output(text: string): Markup {
  return markup`<pre class="output">${text}</pre>`;
}

/** A browser lays out nothing inside a closed `details`, which is what keeps a long session quick. */
function folded(classes: string, name: string, subject: string, badges: Content, body: Content): Markup {
  return markup`<details class="step ${classes}">
    <summary><b>${name}</b> <span class="subject">${clipped(subject, LONGEST_SUMMARY)}</span> ${badges}</summary>
    <div class="body">${body}</div>
  </details>`;
}
