// Scores the ranked search on questions whose answers are known.
//
//   node --import tsx bench/search.ts REPOSITORY QUESTIONS.tsv
//
// Each line has the start of the right session's id, a tab, and a question.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { search } from '../lib/features/search/search.ts';
import { openRepository } from '../lib/git/repository.ts';
import { Sessions } from '../lib/sessions/sessions.ts';

const [folder, file] = process.argv.slice(2);
using sessions = await Sessions.open(openRepository(resolve(folder), process.env));
const ranks = [];
for (const line of readFileSync(file, 'utf8').trim().split('\n')) {
  const [id, text] = line.split('\t');
  const found = await search(sessions, { text, kinds: [], limit: 8, perSession: 1 }, 'ranked');
  ranks.push(found.sessions.findIndex((session) => session.id.startsWith(id)) + 1);
}
const within = (places) => ranks.filter((rank) => rank > 0 && rank <= places).length;
console.log({ questions: ranks.length, first: within(1), first_five: within(5) });
