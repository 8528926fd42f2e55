import { lazy, remembered, wordSet } from '../matching.ts';

/**
 * What a name says of its value, from the most telling to the least:
 * - `password`, `secret`: a person may have made it up, so any literal counts;
 * - `token`: a machine made it, so words do not count;
 * - `key`: often a secret, often not, so only a long random value counts;
 * - `hint`: only a value that looks like nothing but a key counts.
 */
export type Telling = 'password' | 'secret' | 'token' | 'key' | 'hint';

/** Every telling name holds one of these. */
export const TELLING_PARTS =
  'pass|pwd|_pw|-pw|pw=|pw:|pw |pw"|psk|_pin|-pin|secret|token|key|auth|cred|bearer|jwt|sessid|jsession|salt|pepper|seed|mnemonic|license|hmac|_pat|_code|senha|contrasena|kennwort';

const hasTellingPart = lazy(() => new RegExp(`${TELLING_PARTS}|pw$`, 'i'));

const words = lazy(() => ({
  /** Last words that leave a name's meaning to the word before. */
  qualifiers: wordSet(
    `value values val str string text plain plaintext raw data b base hex encoded enc bytes v old new current default
    prod production staging stage dev development test live local qa ci primary secondary backup confirm confirmation
    again ro rw wo admin root`,
  ),
  /** Last words that make a name about a secret, not of one. */
  aboutWords: wordSet(
    `id ids uuid guid name names ref refs path paths file files filename dir url uri endpoint host arn type types kind
    count length len size limit max min ttl timeout expiry expires expiration at time date policy mode method provider
    field label header prefix suffix format pattern regex version hash sha digest checksum fingerprint thumbprint etag
    env var param error message hint prompt enabled required usage index alias algorithm user username email commit
    revision rev integrity nonce cursor trace request scope scopes issuer audience region bucket tag address sid`,
  ),
  /** Words before "key" that say it unlocks something. */
  secretKeys: wordSet(
    `api access secret private priv signing sign encryption encrypt decryption crypto cipher master license licence
    account shared preshared client app application auth authentication service subscription admin session jwt hmac aes
    consumer deploy write ingest ingestion integration routing functions server unseal recovery root security storage
    sas webhook cookie developer sdk role activation product`,
  ),
  /** Words before "key" or "token" that say it is no secret. */
  harmless: wordSet(
    `public pub publishable site cache partition sort range hash row foreign idempotency object map lookup index dedup
    dedupe group host issue project translation i message query resource lock verify verifying page next prev continuation
    pagination cursor sync resume cancel cancellation change start end last idempotent request design color contract s
    known unique shard blob file fingerprint`,
  ),
  /** Words before "pass" that show it is the verb, or a round of work. */
  rounds: wordSet('first second third last next single one two multi render build compiler test tests should must all'),
}));

const PASSWORD = /(?:pass(?:word|wd|wort|phrase|code)s?|pwd|senha|contrasena|kennwort|mnemonic)$/;
const SHORT_PASSWORD =
  /^(?:(?:db|user|admin|root|my|pg|ssh|smtp|ftp|mail|key|store|keystore|require|bind|auth|proxy|sql|mysql|redis|vnc|rpc|new|wifi)?(?:pass|pw)|passe|psk|masterauth)$/;
const JOINED_KEY =
  /^(?:api|access|secret|private|priv|auth|app|master|license|account|encryption|signing|shared)keys?$/;

export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** Whether `name` is for an id, a hash, a path or another thing that may look random and is no secret. */
export function namesHarmless(name: string): boolean {
  const parts = wordsOf(name);
  const { aboutWords, harmless } = words();
  return aboutWords.has(parts.at(-1) ?? '') || parts.slice(-3).some((word) => harmless.has(word));
}

/** What a variable, field, flag or header of this name holds, if it may be a secret. */
export const tellingOf = remembered((name: string): Telling | undefined => {
  if (name.length > 120 || !hasTellingPart().test(name) || name === 'OLDPWD' || name === 'PASS') return undefined;
  const parts = wordsOf(name);
  while (parts.length > 1 && words().qualifiers.has(parts.at(-1) ?? '')) parts.pop();
  const last = parts.at(-1) ?? '';
  const telling = tellingOfWord(last, parts.at(-2) ?? '');
  if (telling === 'hint' && last === 'key' && parts.length > 1) return namesHarmless(name) ? undefined : 'key';
  if (telling || words().aboutWords.has(last)) return telling;
  // As in DB_PASSWORD_REPLICA.
  const earlier = parts.slice(0, -1).map((word, i) => tellingOfWord(word, parts[i - 1] ?? ''));
  if (earlier.includes('password') && name === name.toUpperCase()) return 'token';
  return earlier.some((each) => each && each !== 'hint') && !namesHarmless(name) ? 'key' : undefined;
});

function tellingOfWord(word: string, before: string): Telling | undefined {
  const { secretKeys, harmless, rounds } = words();
  if (PASSWORD.test(word) || (word === 'phrase' && /^(?:pass|seed|recovery|secret)$/.test(before))) return 'password';
  if (SHORT_PASSWORD.test(word)) return rounds.has(before) ? undefined : 'password';
  if (word === 'pin')
    return /^(?:user|so|card|token|hsm|pkcs|admin|sim|security)$/.test(before) ? 'password' : undefined;
  if (word.endsWith('secret') || (word === 'id' && before === 'secret')) return word === 'id' ? 'key' : 'secret';
  if (word.endsWith('token')) return harmless.has(before) ? undefined : 'token';
  if (JOINED_KEY.test(word)) return word === 'secretkey' ? 'secret' : 'token';
  if (word === 'key' || word === 'keys') {
    if (/^(?:secret|encryption|signing|master|shared|jwt)$/.test(before)) return 'secret';
    if (secretKeys.has(before)) return 'token';
    return harmless.has(before) ? undefined : 'hint';
  }
  if (/^(?:auth|oauth|authorization|authentication|bearer|creds?|credentials?|jwt|pepper)$/.test(word)) return 'token';
  if (/^(?:secrets|tokens|pat|\w*sessid|jsessionid|license|hmac)$/.test(word)) return 'key';
  if (word === 'code') return /^(?:auth|authorization|access|recovery|backup)$/.test(before) ? 'token' : undefined;
  if (word === 'seed') return /^(?:totp|otp|mfa|wallet|key)$/.test(before) ? 'token' : undefined;
  if (word === 'salt') return before ? 'key' : 'hint';
  return word.endsWith('key') && !/^(?:pub|public|host|site|cache)key$/.test(word) ? 'hint' : undefined;
}

/** The rule that a marker names for a value beside such a name. */
export function ruleOf(telling: Telling): string {
  return telling === 'hint' ? 'key' : telling;
}
