import type { Summary } from '../../../model/summary.ts';
import { markup, type Content, type Markup } from '../../../pages/html.ts';
import type { Links, View } from '../../../pages/links.ts';
import { compareText } from '../../../support/collections.ts';
import { dateTime } from '../../../text/dates.ts';
import { clipped } from '../../../text/printable.ts';
import { authorName } from '../../../text/wording.ts';
import type { Query } from '../query.ts';

const AGES: Readonly<Record<string, string>> = {
  '24h': 'Last 24 hours',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  '90d': 'Last 90 days',
};

/** The fields that have no control of their own, and stay as they are. */
const KEPT = ['repo', 'path', 'file', 'until'] as const;

/** A form whose every change shows its view anew. */
export function renderForm(view: View, query: Query, controls: Content): Markup {
  const kept = KEPT.map((name) => query[name] && markup`<input type="hidden" name="${name}" value="${query[name]}">`);
  return markup`<form id="form" action="./${view}" role="search" autocomplete="off">${controls}${kept}</form>`;
}

export function searchBox({ q }: Query, label: string): Markup {
  return markup`<input type="search" name="q" value="${q}" placeholder="${label}" aria-label="${label}" spellcheck="false">`;
}

/** The choices are the agents, authors and branches of `sessions`. */
export function filters(view: View, query: Query, sessions: readonly Summary[], links: Links): Content {
  const sorted = (values: readonly string[]): string[] => [...new Set(values)].sort(compareText);
  const select = (
    name: keyof Query,
    any: string,
    values: readonly string[],
    label = (value: string): string => value,
  ): Content => {
    const chosen = query[name]?.toString();
    const options = [...new Set([...values, ...(chosen ? [chosen] : [])])].map(
      (value) =>
        markup`<option value="${value}"${value === chosen && markup` selected`}>${clipped(label(value), 60)}</option>`,
    );
    return (
      options.length > 0 &&
      markup`<select name="${name}" aria-label="${name}"><option value="">${any}</option>${options}</select>`
    );
  };
  const chip = (name: keyof Query, words: string | undefined): Content =>
    words &&
    markup`<a class="chip" href="${links.to(view, { ...query, [name]: undefined })}" title="Remove this filter">${words} ×</a>`;
  return [
    select('agent', 'Any agent', sorted(sessions.map(({ agent }) => agent))),
    select('author', 'Anyone', sorted(sessions.flatMap(({ author }) => author ?? [])), authorName),
    select('branch', 'Any branch', sorted(sessions.flatMap(({ branches }) => branches))),
    select('since', 'Any time', Object.keys(AGES), (age) => AGES[age] ?? `Since ${short(age)}`),
    chip('until', query.until && `Before ${short(query.until)}`),
    chip('file', query.file && `Touched ${query.file}`),
  ];
}

/** A moment of an address, as an age, a date, or a local time. */
function short(moment: string): string {
  return moment.includes('T') ? dateTime(moment).replace(' 00:00', '') : moment;
}
