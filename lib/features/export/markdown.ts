import { inline } from '../../pages/markdown.ts';
import { concatenated, LongText } from '../../support/long-text.ts';
import type { FileDiff } from '../../text/diff-lines.ts';
import { clipped } from '../../text/printable.ts';
import { costText, tokensText } from '../../usage/wording.ts';
import { plural } from '../../text/wording.ts';
import { contained, fenced, inHtml } from './contain.ts';
import { factsOf, titleOfSection, titleOfStory } from './facts.ts';
import { dateTime, timeZone } from '../../text/dates.ts';
import type { Block, ToolBlock } from './blocks.ts';
import type { Story, Section } from './story.ts';

const LONGEST_SUMMARY = 120;

/** A session as GitHub-flavoured Markdown, with everything but prompts and replies folded. */
export function sessionMarkdown(story: Story): LongText {
  const { totals } = story;
  const work = [
    plural(totals.turns, 'turn'),
    plural(totals.tool_calls, 'tool call'),
    `${tokensText(totals.tokens)} tokens`,
  ];
  const facts = [
    ...factsOf(story).map(([name, value]) => [name, inline(value)]),
    ['Work', work.join(', ')],
    ['Estimated cost', costText(totals)],
    ['Time zone', timeZone()],
  ];
  const head = facts.map(([name, value]) => `- **${name}:** ${value}`).join('\n');
  const sections = LongText.of(story.sections, (section) => ['', ...sectionMarkdown(section)].join('\n\n'));
  return concatenated(`# ${inline(titleOfStory(story))}\n\n${head}`, sections);
}

function sectionMarkdown(section: Section): string[] {
  const { prompt, blocks } = section;
  const heading = `## ${titleOfSection(section)}`;
  if (!prompt) return [heading, ...blocks.flatMap(blockMarkdown)];
  const text = prompt.text?.trim() ?? '';
  const said = text.includes('\n') ? fenced(text) : inline(text).replace(/^(\d*)([-+=.)])/, '$1\\$2');
  const quote = `**Prompt**, ${dateTime(prompt.at)}\n\n${said}`.split('\n').map((line) => (line ? `> ${line}` : '>'));
  return [heading, quote.join('\n'), ...blocks.flatMap(blockMarkdown)];
}

function blockMarkdown(block: Block): string[] {
  switch (block.type) {
    case 'reply':
      return [contained(block.text)];
    case 'reasoning':
      return folded('Thinking', [contained(block.text)]);
    case 'notice':
      return folded(`Notice: ${brief(block.text)}`, [fenced(block.text)]);
    case 'remark':
      return [`*${inline(block.text)}*`];
    case 'changes':
      return folded(`<b>${block.name}</b> ${brief(block.subject)}`, block.diffs.map(diffMarkdown));
    case 'tool':
      return toolMarkdown(block);
  }
}

function toolMarkdown({ name, subject, failure, input, diffs, blocks, output }: ToolBlock): string[] {
  const fields = input.map(([field, value]) => (field ? `${field}:${value.includes('\n') ? '\n' : ' '}` : '') + value);
  return folded(`<b>${brief(name)}</b> ${brief(subject)}${failure ? ` (${failure})` : ''}`, [
    ...(fields.length > 0 ? [fenced(fields.join('\n'))] : []),
    ...diffs.map(diffMarkdown),
    ...blocks.flatMap(blockMarkdown),
    ...(output ? [fenced(output)] : []),
  ]);
}

function diffMarkdown({ path, lines }: FileDiff): string {
  const body = lines.map(({ sign, text }) => (sign === '@' ? text : sign + text));
  return fenced([`--- ${path}`, `+++ ${path}`, ...body].join('\n'), 'diff');
}

function folded(summary: string, blocks: readonly string[]): string[] {
  return [`<details><summary>${summary}</summary>`, ...blocks, '</details>'];
}

function brief(text: string): string {
  return inHtml(clipped(text, LONGEST_SUMMARY));
}
