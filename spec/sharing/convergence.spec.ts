import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { team } from './team.ts';

// LIBRA_RUNS and LIBRA_SEED make it a longer search.
const options = {
  numRuns: Number(process.env.LIBRA_RUNS ?? 2),
  seed: Number(process.env.LIBRA_SEED ?? 8),
  endOnFailure: true,
  includeErrorInReport: true,
};

const IDS = ['first', 'second'];
const SECRETS = ['QX-123456', 'ZY 98-7654', 'code/word'];
const WEIGHTS = { record: 6, push: 5, pull: 4, scrub: 3, forget: 1 };

const step = fc.record({
  verb: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([verb, weight]) => Array(weight).fill(verb))),
  who: fc.nat(2),
  id: fc.constantFrom(...IDS),
  secret: fc.constantFrom(...SECRETS),
});

/** Plays the steps, and keeps what must be true at the end. */
async function play(clones, steps) {
  const said = [];
  const forgotten = new Set();
  for (const { verb, who, id, secret } of steps) {
    const clone = clones[who];
    if (verb === 'record') {
      const event = { id, name: `event${said.length}:`, scrubbed: new Set() };
      if (await clone.say(id, `${event.name} ${secret}, ${SECRETS[who]} end`)) said.push(event);
    } else if (verb === 'scrub') {
      const before = clone.reachable();
      await clone.scrub(secret);
      for (const event of said) if (before.includes(event.name)) event.scrubbed.add(secret);
    } else if (verb === 'forget') {
      if (clone.traces().includes(id)) await clone.forget(forgotten.add(id) && id);
    } else assert.equal((await clone[verb]()).failed ?? [], []);
  }
  return { said, forgotten };
}

/** Everyone pushes and pulls, and accepts each tombstone, until nothing moves. */
async function settle(clones, remote) {
  for (let round = 0; clones.some((clone) => clone.traces() !== remote.traces()); round++) {
    assert.ok(round < 5, 'the clones converge');
    for (const clone of clones) {
      for (const { id } of (await clone.pull()).held_back) await clone.forget(id);
      await clone.push();
    }
  }
}

test('three clones converge, lose nothing unforgotten, and nothing forgotten or scrubbed returns', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 16, maxLength: 24 }), async (steps) => {
    using crew = team();
    const clones = [crew.a, crew.b, crew.join('c')];
    const { said, forgotten } = await play(clones, steps);
    await settle(clones, crew.remote);
    const newcomer = crew.join('newcomer');
    await newcomer.pull();

    const texts = [newcomer.everythingStored(), ...[crew.remote, ...clones].map((clone) => clone.reachable())];
    for (const { id, name, scrubbed } of said) {
      const copies = texts.flatMap((text) => text.match(new RegExp(`${name}[^"\\n]*`, 'g')) ?? []);
      if (forgotten.has(id)) assert.equal(copies, [], `${name} is forgotten`);
      for (const secret of scrubbed) assert.not.match(copies.join('\n'), secret, `${name} lost ${secret}`);
    }
    for (const id of new Set(said.map((event) => event.id).filter((name) => !forgotten.has(name)))) {
      const kept = (await newcomer.prompts(id)).map((text) => /^(\S+) .*, .* end$/.exec(text)?.[1]);
      assert.equal(
        kept,
        said.filter((event) => event.id === id).map(({ name }) => name),
      );
    }
  });
  await fc.assert(property, options);
});

test.run();
