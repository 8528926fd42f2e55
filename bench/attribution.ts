// Scores `agent why` against known links, in a clone that holds the sessions.
//
//   node --import tsx bench/attribution.ts CLONE LINKS [--list]
//
// LINKS has one JSON object a line: {"commit": "…", "sessions": ["…"]}. `--list` prints each commit that is missed.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CommitReport } from '../lib/features/attribution/report.ts';

const [clone, linksFile, flag] = process.argv.slice(2);
if (!linksFile) throw new Error('usage: attribution.ts CLONE LINKS [--list]');

const links = readFileSync(linksFile, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as { commit: string; sessions: string[] });
const libra = resolve(import.meta.dirname, '../dist/libra.cjs');
const args = [libra, '--json', 'agent', 'why', ...links.map(({ commit }) => commit)];
const output = execFileSync(process.execPath, args, { cwd: clone, encoding: 'utf8', maxBuffer: 2 ** 29 });
const { commits } = (JSON.parse(output) as { data: { commits: CommitReport[] } }).data;

const counts = { agree: 0, agree_with_no_lines: 0, disagree: 0, disagree_but_listed: 0, no_answer: 0 };
for (const [index, { commit, subject, added_lines, sessions }] of commits.entries()) {
  const isLinked = ({ id }: { id: string }): boolean => links[index]?.sessions.includes(id) ?? false;
  const [first] = sessions;
  const outcome = first ? (isLinked(first) ? 'agree' : 'disagree') : 'no_answer';
  counts[outcome]++;
  if (outcome === 'agree' && first?.lines === 0) counts.agree_with_no_lines++;
  if (outcome === 'disagree' && sessions.some(isLinked)) counts.disagree_but_listed++;
  if (flag !== '--list' || outcome === 'agree') continue;
  const named = sessions.map(
    (s) => `${isLinked(s) ? '*' : ''}${s.id.slice(0, 8)} +${s.lines} -${s.removed} ~${s.moved}`,
  );
  console.log([outcome, commit.slice(0, 8), `+${added_lines}`, subject.slice(0, 40), ...named].join('\t'));
}
const sum = (field: 'added_lines' | 'agent_lines'): number =>
  commits.reduce((total, report) => total + report[field], 0);
console.log({ commits: commits.length, ...counts, added_lines: sum('added_lines'), agent_lines: sum('agent_lines') });
