import { createHash } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { MAX_CONTENT_BYTES, MAX_NESTING } from '../../lib/model/limits.ts';
import { imageMarker } from '../../lib/redact/content.ts';
import { createRedactor } from '../../lib/redact/redactor.ts';
import { nestsDeeperThan } from '../../lib/support/json.ts';
import { call, fakeToken, make } from './fakes.ts';

const redactor = createRedactor();
const inputOf = (input) => redactor.event(call({ input })).tool.input;
const sha256 = (data) => createHash('sha256').update(data).digest('hex');

test('every string is redacted: unknown fields, keys, and identity fields that hold a token', () => {
  const [token, other] = [fakeToken(), fakeToken()];
  const fields = {
    session_id: token,
    text: token,
    files: [token],
    git: { branch: token },
    [token]: { later: [token] },
  };
  const redacted = redactor.event(call({ id: token, input: { [token]: 1, [other]: 2 } }, fields));
  assert.not.match(JSON.stringify(redacted), token);
  assert.equal(Object.values(redacted.tool.input), [1, 2]);
});

test('a harmless record comes through equal, ids that look random included', () => {
  const id = `key_${make('b62:40')}`;
  const tokens = { input: 12_345, output: 2, cache_read: 0, cache_write: 0 };
  const event = call(
    { id, input: JSON.parse('{"__proto__": [null, true]}') },
    { id: `tool:${id}`, turn_id: make('uuid'), tokens },
  );
  assert.is(JSON.stringify(redactor.event(event)), JSON.stringify(event));
});

test('a key, a flag or a sibling names a value', () => {
  const secret = make('word');
  const marker = '[REDACTED:password]';
  assert.equal(inputOf({ db: { password: secret, user: secret } }), { db: { password: marker, user: secret } });
  assert.equal(inputOf(['login', '--password', secret]), ['login', '--password', marker]);
  assert.equal(inputOf({ name: 'DB_PASSWORD', value: secret }), { name: 'DB_PASSWORD', value: marker });
  assert.equal(inputOf({ password: 48_151_623, max_tokens: 4096 }), { password: marker, max_tokens: 4096 });
});

test('what a browser tool types goes only if the field is for a secret', () => {
  const text = make('word');
  const marker = '[REDACTED:password]';
  assert.is(inputOf({ element: 'Password input field', ref: 'e7', text }).text, marker);
  assert.is(inputOf({ selector: 'input[type=password]', value: text }).value, marker);
  assert.is(inputOf({ element: 'Contraseña', text }).text, marker);
  assert.is(inputOf({ element: 'Email for the password reset', text }).text, text);
});

test('a list of arguments is read as a command line', () => {
  const argv = (password) => ['sshpass', '-p', password, 'ssh', 'host', 'ls -l'];
  assert.equal(inputOf(argv(make('word'))), argv('[REDACTED:password]'));
});

const outputOf = (command, output) => redactor.event(call({ input: { command }, output })).tool.output;

test('a command that prints a secret loses its output', () => {
  for (const command of [
    'aws --profile prod secretsmanager get-secret-value --secret-id db --query SecretString --output text',
    "kubectl -n shop get secret db -o jsonpath='{.data.url}' | base64 -d",
    'cd infra && terraform output -raw db_password',
    'heroku config:get SESSION_SECRET -a shop',
    'bw get password registry',
    'docker exec db printenv POSTGRES_PASSWORD',
    "sqlite3 app.db 'select api_key from accounts'",
  ]) {
    assert.is(outputOf(command, make('word')), '[REDACTED:credential-file]', command);
  }
  const table = (value) => `Key       Value\n---       -----\nmailer    ${value}`;
  assert.is(outputOf('vault kv get secret/app', table(make('word'))), table('[REDACTED:credential-file]'));
});

test('a command that prints something else, or hands a secret on, keeps its output', () => {
  for (const command of [
    'terraform output -raw vpc_id',
    'kubectl get secrets -o name',
    'aws ecr get-login-password | docker login --password-stdin registry',
    'TOKEN=$(gh auth token) make',
  ]) {
    assert.is(outputOf(command, 'finished'), 'finished', command);
  }
});

test('oversized content becomes its size and hash, taken after redaction', () => {
  const filler = 'é'.repeat(MAX_CONTENT_BYTES / 2);
  assert.is(inputOf(filler), filler);
  const redacted = `${filler} [REDACTED:github-token]`;
  const marker = `[omitted: ${Buffer.byteLength(redacted)} bytes, sha256:${sha256(redacted)}]`;
  assert.is(inputOf(`${filler} ${fakeToken()}`), marker);
  assert.equal(inputOf({ password: marker }), { password: marker });
});

test('images become their type, size and hash', () => {
  const png = Buffer.concat([Buffer.from('89504e470d0a1a0a0000', 'hex'), Buffer.from(make('b62:2000'))]);
  const base64 = png.toString('base64');
  const marker = `[image: image/png, 2010 bytes, sha256:${sha256(png)}]`;
  assert.is(imageMarker(base64, 'image/png'), marker);
  assert.equal(inputOf({ data: base64, html: `<img src="data:image/png;base64,${base64}">` }), {
    data: marker,
    html: `<img src="${marker}">`,
  });
});

test('what nests too deeply is left out', () => {
  const deep = JSON.parse(`${'['.repeat(5000)}"${fakeToken()}"${']'.repeat(5000)}`);
  const redacted = inputOf(deep);
  assert.not.ok(nestsDeeperThan(redacted, MAX_NESTING));
  assert.match(JSON.stringify(redacted), '[omitted: nested too deeply]');
  assert.equal(inputOf(redacted), redacted);
});

test.run();
