import { clipped } from '../../../text/printable.ts';
import type { Step, ToolStep } from '../steps.ts';
import { plural } from '../../../text/wording.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import { diffCounts, renderDiff } from './diff.ts';
import { prose } from './prose.ts';

const LONGEST_SUMMARY = 200;

export function renderSteps(steps: readonly Step[]): Content {
  return steps.map(renderStep);
}

function renderStep(step: Step): Markup {
  switch (step.type) {
    case 'reply':
      return prose(step.text);
    case 'reasoning':
      return folded('aside', 'Thinking', step.text.replaceAll('**', ''), undefined, prose(step.text));
    case 'notice':
      return folded('aside', 'Notice', step.text, undefined, output(step.text));
    case 'remark':
      return markup`<p class="remark"><span>${step.text}</span></p>`;
    case 'changes': {
      const diffs = step.diffs.map((diff) => renderDiff(diff, { named: true }));
      return folded('changes', step.name, step.subject, diffCounts(step.diffs), diffs);
    }
    case 'tool':
      return renderTool(step);
  }
}

function renderTool(step: ToolStep): Markup {
  const { name, action, subject, failure, diffs, steps } = step;
  const calls = steps.filter(({ type }) => type === 'tool').length;
  const badges = [
    failure ? markup`<span class="minus">${failure}</span>` : diffCounts(diffs),
    steps.length > 0 && markup`<span class="count">${calls > 0 ? plural(calls, 'call') : 'subagent'}</span>`,
  ];
  const body = [
    renderInput(step),
    diffs.map((diff) => renderDiff(diff, { named: diffs.length > 1 || diff.path !== subject })),
    steps.length > 0 && markup`<div class="subagent">${renderSteps(steps)}</div>`,
    renderResult(step),
  ];
  return folded(`tool ${failure ? 'failed' : action}`, name, subject, badges, body);
}

function renderInput({ action, subject, input }: ToolStep): Content {
  const isCommand = ([, value]: readonly [string, string]): boolean => action === 'shell' && value === subject;
  const fields = input.filter((field) => !isCommand(field));
  return [
    input.some(isCommand) && markup`<pre class="command">${subject}</pre>`,
    fields.length > 0 &&
      markup`<dl class="input">${fields.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`,
  ];
}

/** A subagent's result is its last reply, which is Markdown and may be among its steps already. */
function renderResult({ steps, failure, output: text }: ToolStep): Content {
  if (text === '') return undefined;
  if (steps.length === 0 || failure) return output(text);
  return !steps.some((step) => step.type === 'reply' && step.text.trim() === text.trim()) && prose(text);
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
