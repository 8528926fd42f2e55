import { lazy, remembered, wordSet } from '../matching.ts';
import { hasMixedCase, looksRandom } from '../randomness.ts';

/**
 * What a name says of its value, from the surest sign of a secret to the weakest:
 * - `password`, `secret`: a person may have made it up, so any literal counts;
 * - `token`: a machine made it, so words do not count;
 * - `key`: often a secret, often not, so only a long random value counts;
 * - `hint`: only a value that looks like nothing but a key counts.
 */
export type SecretKind = 'password' | 'secret' | 'token' | 'key' | 'hint';

/** Every name of a secret holds one of these. */
export const SECRET_NAME_PARTS =
  'pass|pwd|_pw|-pw|pw=|pw:|pw |pw"|psk|_pin|-pin|secret|token|key|auth|cred|bearer|jwt|sessid|jsession|salt|pepper|seed|mnemonic|license|hmac|cookie|encrypt|_pat|_code|codes|api_hash|apihash|sonar.|honeycomb|senha|contrasena|kennwort|wachtwoord|haslo|heslo|sifre|salasana|losenord|clave|chave';

const secretNameParts = lazy(() => SECRET_NAME_PARTS.split('|'));

const words = lazy(() => ({
  /** Last words that leave a name's meaning to the word before. */
  qualifiers: wordSet(
    `value values val str string text plain plaintext raw data b base hex encoded enc bytes v old new current default
    prod production staging stage dev development test live local qa ci primary secondary backup confirm confirmation
    again ro rw wo admin root`,
  ),
  /** Last words of a name that describes a secret and does not hold one. */
  aboutWords: wordSet(
    `id ids uuid guid name names ref refs path paths file files filename dir url uri endpoint host arn type types kind
    count length len size limit max min ttl timeout expiry expires expiration at time date policy mode method provider
    field label header prefix suffix format pattern regex version hash sha digest checksum fingerprint thumbprint etag
    env var param error message hint prompt enabled required usage index alias algorithm user username email commit
    revision rev integrity nonce cursor trace request scope scopes issuer audience region bucket tag address sid js ts jsx tsx py rb go rs java php css html md txt lock swift const challenge iv data`,
  ),
  /** Words before "key" that say it unlocks something. */
  secretKeys: wordSet(
    `api access secret private priv signing sign encryption encrypt decryption crypto cipher master license licence
    account shared preshared client app application auth authentication service subscription admin session jwt hmac aes
    consumer deploy write ingest ingestion integration routing functions server unseal recovery root security storage
    sas webhook cookie developer sdk role activation product`,
  ),
  /** Words before "key" that say it finds or names something. */
  lookupKeys: wordSet(
    `public pub publishable site cache partition sort range row foreign idempotency idempotent object map lookup index
    dedup dedupe group host issue project translation message query lock verifying page next prev start end last
    websocket socket known unique shard blob file cached restore memo etag`,
  ),
  /** Words before "token" that say it marks a place, or is a unit of something. */
  markerTokens: wordSet(
    `public page next prev continuation pagination cursor sync resume cancel cancellation change start end last
    idempotency request design color contract lock`,
  ),
  /** Words before "pass" that show it is the verb, or a round of work. */
  rounds: wordSet(
    `first second third last next single one two multi render build compiler test tests should must all proxy fastcgi
      uwsgi scgi grpc memcached shadow depth forward backward lighting geometry final current optimization opt llvm low
      high band boarding season day battle did`,
  ),
  /** Words before "password" that make the name a message, a route or a switch. */
  actions: wordSet(
    `forgot forgotten show hide toggle enter invalid wrong incorrect weak missing require requires required has use
      allow remember validate verify check`,
  ),
}));

/** Words that name a secret by themselves. */
const alone = lazy(() => {
  const kinds = new Map<string, SecretKind>();
  const add = (kind: SecretKind, list: string): void => list.split(' ').forEach((word) => kinds.set(word, kind));
  add(
    'password',
    'pass passe pw psk masterauth dbpass dbpw userpass rootpw bindpw keypass storepass requirepass sshpass smtppass ftppass pgpass adminpass rootpass wifipass',
  );
  add('secret', 'secretkey');
  add(
    'token',
    'auth oauth authorization authentication bearer cred creds credential credentials jwt pepper apikey apikeys accesskey privatekey privkey authkey appkey masterkey licensekey accountkey encryptionkey signingkey sharedkey',
  );
  add('key', 'clave chave secrets tokens pat sessid phpsessid jsessionid license hmac cookie encrypt');
  return kinds;
});

const LOOK_ALIKES = ['OLDPWD', 'Pw', 'pW', 'PublicKeyToken', 'publicKeyToken'];

const PASSWORD_ENDINGS =
  'password passwords passwd pwd passphrase passcode passwort senha contrasena kennwort wachtwoord haslo heslo sifre salasana losenord passord motdepasse mnemonic';

/** Words that name a secret only after certain others. */
const PAIRS: Readonly<Record<string, readonly [SecretKind, string]>> = {
  phrase: ['password', ' pass seed recovery secret '],
  pin: ['password', ' user so card token hsm pkcs admin sim security '],
  id: ['key', ' secret '],
  login: ['key', ' sonar dsonar '],
  team: ['key', ' honeycomb '],
  code: ['token', ' auth authorization access recovery backup '],
  seed: ['token', ' totp otp mfa wallet key '],
  codes: ['token', ' recovery backup '],
  hash: ['key', ' api '],
  secret: ['key', ' tls existing pull '],
  key: ['secret', ' secret encryption signing master shared jwt '],
};

export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** Whether `name` is for an id, a hash, a path or another thing that may look random and is no secret. */
export function namesHarmless(name: string): boolean {
  const parts = wordsOf(name);
  const { aboutWords, lookupKeys, markerTokens } = words();
  const [last = '', before = ''] = parts.toReversed();
  if (aboutWords.has(last) || parts.some((word) => word.startsWith('publi') || word === 'pubkey')) return true;
  return (last === 'token' ? markerTokens : lookupKeys).has(last === 'token' || last === 'key' ? before : last);
}

/** A quick test that rules out most names before `secretKindOf`. */
export function hasSecretNamePart(name: string): boolean {
  const lower = `${name.toLowerCase()} `;
  return secretNameParts().some((part) => lower.includes(part));
}

/** What a variable, field, flag or header of this name holds, if it may be a secret. */
export const secretKindOf = remembered((name: string): SecretKind | undefined => {
  if (name.length > 120 || LOOK_ALIKES.includes(name) || !hasSecretNamePart(name)) return undefined;
  const parts = wordsOf(name);
  while (parts.length > 1 && words().qualifiers.has(parts.at(-1) ?? '')) parts.pop();
  const last = parts.at(-1) ?? '';
  // Two or three letters turn up by chance in any encoded data.
  const isWord = last === 'key' || (last === 'pwd' && parts.length <= 3 && !/\d/.test(name));
  if (last.length <= 3 && hasMixedCase(name) && !isWord && looksRandom(name)) return undefined;
  const kind = secretKindOfWord(last, parts.at(-2) ?? '');
  if (kind === 'hint' && last === 'key' && parts.length > 1 && parts.at(-2) !== 'primary')
    return namesHarmless(name) ? undefined : 'key';
  if (kind || words().aboutWords.has(last)) return kind;
  // As in DB_PASSWORD_REPLICA.
  const earlier = parts.slice(0, -1).map((word, i) => secretKindOfWord(word, parts[i - 1] ?? ''));
  if (earlier.slice(-2).includes('password') && name === name.toUpperCase()) return 'token';
  return earlier.some((each) => each && each !== 'hint') && !namesHarmless(name) ? 'key' : undefined;
});

function secretKindOfWord(word: string, before: string): SecretKind | undefined {
  const { secretKeys, lookupKeys, markerTokens, rounds, actions } = words();
  const pair = Object.hasOwn(PAIRS, word) ? PAIRS[word] : undefined;
  if (pair?.[1].includes(` ${before} `)) return pair[0];
  if (alone().has(word)) return word === 'pass' && rounds.has(before) ? undefined : alone().get(word);
  if (PASSWORD_ENDINGS.split(' ').some((ending) => word.endsWith(ending)))
    return actions.has(before) ? 'token' : 'password';
  if (word.endsWith('secret')) return 'secret';
  if (word.endsWith('token')) return markerTokens.has(before) ? undefined : 'token';
  if (lookupKeys.has(before)) return undefined;
  if (word === 'key' || word === 'keys') return secretKeys.has(before) ? 'token' : 'hint';
  if (word === 'salt') return before ? 'token' : 'hint';
  return word.endsWith('key') && !lookupKeys.has(word.slice(0, -3)) ? 'hint' : undefined;
}

/** The rule that a marker names for a value beside such a name. */
export function ruleOf(kind: SecretKind): string {
  return kind === 'hint' ? 'key' : kind;
}
