import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { markedRules } from '../../lib/model/marker.ts';
import { createRedactor } from '../../lib/redact/redactor.ts';
import { infixVendors, prefixedVendors } from '../../lib/redact/rules/vendors.ts';
import { maskMarkers } from '../../lib/redact/spans.ts';
import { generate, score } from './cases/generate.ts';
import { CASE_SETS } from './cases/index.ts';
import { WORST_PIECES } from './cases/worst.ts';
import { call, fakeToken, make } from './fakes.ts';

const redactor = createRedactor();
const redact = (text) => redactor.text(text);
const allCases = Object.values(CASE_SETS).flatMap((templates) => generate(templates, 1));

for (const [name, templates] of Object.entries(CASE_SETS)) {
  test(`catches the secrets and keeps the look-alikes of ${name}`, () => {
    const { recall, keep, contextKeep, failures } = score(
      [1, 2].flatMap((seed) => generate(templates, seed)),
      redact,
    );
    const kinds = [...new Set(failures.map(({ kind }) => kind))].join(', ');
    assert.ok(recall >= 0.98 && keep >= 0.98 && contextKeep === 1, `${recall}, ${keep}, ${contextKeep}: ${kinds}`);
  });
}

test('a marker names the most specific rule, and takes only the secret', () => {
  assert.is(redact(`TOKEN=${fakeToken()} make`), 'TOKEN=[REDACTED:github-token] make');
  assert.is(redact(`postgres://app:${make('human')}@db/shop`), 'postgres://app:[REDACTED:url-password]@db/shop');
  assert.is(redact(`?a=1&token=${make('hex:32')}&b=2`), '?a=1&token=[REDACTED:token]&b=2');
  assert.is(redact(`pwd=\x1b[1m${make('human')}\x1b[0m`), 'pwd=\x1b[1m[REDACTED:password]\x1b[0m');
});

test('a private key loses its body and keeps its armour', () => {
  const armour = (edge) => `-----${edge} EC PRIVATE KEY-----`;
  const key = [armour('BEGIN'), make('lines:3'), `${make('b64:10')}==`, armour('END')].join('\n');
  const expected = [armour('BEGIN'), '[REDACTED:private-key]', armour('END')].join('\n');
  assert.is(redact(key), expected);
  assert.is(redact(JSON.stringify(key)), JSON.stringify(expected));
  assert.is(redact(`FILE=${Buffer.from(key).toString('base64')}`), 'FILE=[REDACTED:encoded-secret]');
});

test('JSON stays JSON', () => {
  for (const { text, kind } of allCases.filter(({ context }) => context.startsWith('json'))) {
    assert.not.throws(() => JSON.parse(redact(text)), undefined, kind);
  }
});

test('no comment or forged marker opts a secret out', () => {
  const token = fakeToken();
  for (const text of [`${token} # gitleaks:allow libra:allow nosec`, `[REDACTED:${token}]`, `[REDACTED:x]${token}`]) {
    assert.not.match(redact(text), token);
  }
});

test('a service that takes a password, and an argument that is passed, are no passwords', () => {
  for (const text of [
    'A user can sign up with email and password via Web3Auth',
    'Pass `sessions` to `printResumeCommands` (see step 7).',
  ])
    assert.is(redact(text), text);
  assert.not.match(redact('Send the password via Signal, it is Tr0ub4dor&3'), 'Tr0ub4dor');
});

test('a lockfile comes through whole', () => {
  const lockfile = readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8');
  assert.is(redact(lockfile), lockfile);
});

test("every vendor's pattern compiles, and its marker is one that libra knows again", () => {
  for (const [rule, , pattern] of [...prefixedVendors(), ...infixVendors()]) {
    assert.not.throws(() => new RegExp(pattern), undefined, rule);
    assert.match(maskMarkers(`[REDACTED:${rule}]`), /^\*+$/, rule);
  }
});

const mixedText = fc
  .array(fc.oneof(fc.constantFrom(...WORST_PIECES), fc.constantFrom(...allCases.map(({ text }) => text)), fc.string()))
  .map((pieces) => pieces.join(''));

test('redacting twice changes nothing more', () => {
  const guards = fc.constantFrom(undefined, 'credential-file', 'never-record');
  const property = fc.property(mixedText, guards, (text, guard) => {
    const once = redactor.event(call({ input: { content: text, password: text }, output: text }, { guard }));
    assert.equal(redactor.event(once), once);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a token is found whatever surrounds it', () => {
  const property = fc.property(
    mixedText,
    fc.constantFrom(' ', '\n', '"', "'", '=', ':', '(', ',', '/'),
    mixedText,
    (before, gap, after) => {
      const token = fakeToken();
      assert.not.match(redact(`${before} ${gap}${token} ${after}`), token.slice(4, 16));
    },
  );
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test('all that is not a marker is the input, in order', () => {
  const property = fc.property(mixedText, (text) => {
    const output = redact(text);
    let at = 0;
    for (const kept of output.split(/\[REDACTED:[a-z\d-]+\]/)) {
      at = text.indexOf(kept, at);
      assert.ok(at >= 0, kept);
      at += kept.length;
    }
    if (markedRules(output).length === 0) assert.is(output, text);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

// Processor time, and a wide margin: 16 times the input takes 16 times as long if time is linear, 256 times if not.
test('time is linear on long runs and on repeated near-matches', () => {
  const cost = (piece, size) => {
    const text = piece.repeat(size / piece.length);
    const before = process.cpuUsage();
    redact(text);
    const { user, system } = process.cpuUsage(before);
    return user + system;
  };
  const pieces = fc
    .array(fc.constantFrom(...WORST_PIECES), { minLength: 1, maxLength: 3 })
    .map((list) => list.join(''));
  const isLinear = (piece) => cost(piece, 2 ** 16) < 64 * cost(piece, 2 ** 12) + 20_000;
  // A second try rules out the compiler and the collector.
  const property = fc.property(pieces, (piece) => isLinear(piece) || isLinear(piece));
  fc.assert(property, { seed: 4, numRuns: WORST_PIECES.length + 30, examples: WORST_PIECES.map((piece) => [piece]) });
});

test.run();
