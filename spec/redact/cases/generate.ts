// Makes labelled cases from templates and a seed, so that no committed file holds anything like a key.
//
// In a template, «b62:32» is a secret of 32 random characters and ‹hex:40› is a harmless random value. A template
// with no secret must come through whole. `§` is removed: it splits words that secret scanners look for.
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const DIGITS = '0123456789';
const B62 = LOWER + UPPER + DIGITS;
const ALPHABETS = {
  b62: B62,
  b64: `${B62}+/`,
  url: `${B62}-_`,
  hex: `${DIGITS}abcdef`,
  HEX: `${DIGITS}ABCDEF`,
  b36: LOWER + DIGITS,
  B36: UPPER + DIGITS,
  b32: `${UPPER}234567`,
  az: LOWER,
  num: DIGITS,
  sym: `${B62}!#%*+^~_-`,
};
const WORDS =
  'amber basil cobalt dragon ember falcon garnet harbor indigo jasper kettle lemon marble nectar orchid pepper quartz raven saffron tundra'.split(
    ' ',
  );

export function randomSource(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
  const pick = (list) => list[below(list.length)];
  const draw = (kind, length) => Array.from({ length }, () => pick(ALPHABETS[kind])).join('');
  const capital = (word) => word[0].toUpperCase() + word.slice(1);
  const makers = {
    uuid: () => [8, 4, 4, 4, 12].map((length) => draw('hex', length)).join('-'),
    human: () =>
      pick([
        () => `${capital(pick(WORDS))}${2015 + below(12)}!`,
        () => `${pick(WORDS)}${10 + below(90)}`,
        () => `${capital(pick(WORDS))}_${pick(WORDS)}${below(10)}`,
        () => `${pick(WORDS)}-${pick(WORDS)}-${10 + below(90)}`,
      ])(),
    word: () => pick(WORDS) + pick(WORDS),
    words: (count) => Array.from({ length: count }, () => pick(WORDS)).join(' '),
    login: () => Buffer.from(`deploy:${draw('b62', 18)}`).toString('base64'),
    encoded: (length) => Buffer.from(draw('b62', length)).toString('base64'),
    lines: (count) => Array.from({ length: count }, () => draw('b64', 64)).join('\n'),
  };
  return (recipe) => {
    const [kind, size] = recipe.split(':');
    return makers[kind]?.(Number(size)) ?? draw(kind, Number(size));
  };
}

const eachLine = (change) => (text) => text.split('\n').map(change).join('\n');
const escape = (text) => JSON.stringify(text).slice(1, -1);

/** The ways in which agents and their tools show a text. */
const CONTEXTS = {
  plain: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  numbered: eachLine((line, i) => `${String(i + 8).padStart(6)}→${line}`),
  diff: eachLine((line) => `+${line}`),
  grep: eachLine((line, i) => `deploy/notes.txt:${i + 1}:${line}`),
  colour: eachLine((line) => `\x1b[32m${line.replace(/[=:]/, '\x1b[0m$&\x1b[1;33m')}\x1b[0m`),
  json: (text) => `{"stdout":"${escape(text)}"}`,
  'json-in-json': (text) => JSON.stringify({ body: JSON.stringify({ stdout: text }) }),
};

/** Each of `templates` (by kind) in each context, as `{kind, context, text, secrets}`. */
export function generate(templates, seed) {
  const make = randomSource(seed);
  return Object.entries(templates).flatMap(([kind, template]) =>
    Object.entries(CONTEXTS).map(([context, show]) => {
      const secrets = [];
      const filled = template.replaceAll('§', '').replace(/«(.+?)»|‹(.+?)›/g, (_, secret, harmless) => {
        const value = make(secret ?? harmless);
        if (secret) secrets.push(...value.split('\n'));
        return value;
      });
      return { kind, context, text: show(`first line\n${filled}\nlast line`), secrets };
    }),
  );
}

function survives(secret, output) {
  const size = Math.min(12, secret.length);
  return Array.from({ length: secret.length - size + 1 }, (_, i) => secret.slice(i, i + size)).some((part) =>
    output.includes(part),
  );
}

/** A secret is caught if no 12 characters of it survive. A harmless case is kept if it is unchanged. */
export function score(cases, redact) {
  const results = cases.map((each) => ({ ...each, output: redact(each.text) }));
  const positive = results.filter(({ secrets }) => secrets.length > 0);
  const harmless = results.filter(({ secrets }) => secrets.length === 0);
  const missed = positive.filter(({ secrets, output }) => secrets.some((secret) => survives(secret, output)));
  const damaged = harmless.filter(({ text, output }) => output !== text);
  const overrun = positive.filter(({ output }) => !output.includes('first line') || !output.includes('last line'));
  return {
    recall: 1 - missed.length / positive.length,
    keep: 1 - damaged.length / harmless.length,
    contextKeep: 1 - overrun.length / positive.length,
    failures: [...missed, ...damaged, ...overrun],
  };
}
