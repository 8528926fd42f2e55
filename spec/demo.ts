// `npm run demo`: plays two scripted sessions through the real hooks in a scratch repository, and then asks about them.
import { spawnSync } from 'node:child_process';
import { LIBRA, sandbox } from './support/sandbox.ts';
import { playStory } from './support/story.ts';

const project = sandbox({ env: { TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR, LIBRA_PAGER: '' } });

function show(line) {
  console.log(`\n$ ${line}`);
  const { status } = spawnSync(process.execPath, [LIBRA, ...line.split(' ').slice(1)], {
    cwd: project.dir,
    env: project.env,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(1);
}

await project.json('enable', 'claude-code', '--local');
await playStory(project);
show('libra session list');
show('libra search why did we drop the retry queue');
show('libra why src/charge.js:2');
show('libra review');
console.log(`\nTo look around:\n  node ${LIBRA} -C ${project.dir} browse`);
