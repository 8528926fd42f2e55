import { lazy, wordSet } from '../matching.ts';
import { hasMixedCase, hasRandomPart, isFiller, looksRandom } from '../randomness.ts';
import { grammar, hasForeignPasswordWord } from './languages.ts';
import { type SecretKind, wordsOf } from './names.ts';

/**
 * How surely the syntax makes a value a literal:
 * - `quoted`: it is one;
 * - `setting`: unquoted where code does not stand, as in `NAME=value` or `--name value`;
 * - `line`: alone after the name on its line, as in YAML, an INI file or some code;
 * - `told`: a sentence ends in it, as in "the password is …";
 * - `loose`: anywhere else, so it may well be code or prose.
 */
export type Form = 'quoted' | 'setting' | 'line' | 'told' | 'loose';

/** Words that stand where a password would, in code, schemas, messages and prose. */
const plainWords = lazy(() =>
  wordSet(
    `true false null nil none undefined void empty yes no on off ok string str text bytes int integer number bool boolean
    any unknown object varchar char optional required enabled disabled hidden masked omitted missing invalid incorrect
    wrong expired unset set not found value val input data result config options args params env user username name field
    prompt ask stdin file auto default generated random encrypted hashed hash plain plaintext reset change changed
    include omit same origin write read always never basic bearer token key keys pass pwd pw passwd passphrase error
    await new self this lambda function func async return todo tbd fixme fail failed ignore skip continue break
    description type label required requisite sufficient files compat login credentials inherit`,
  ),
);

const TEMPLATE =
  /^\$(?:\{|\(\(|\([a-z]+(?:[ )]|$)|\(\w+\)$|\d$)|\$\{[\w.:-]+(?:[}[(]|$)|\{\{|^#\{|^%[({]\w+[)}]|^%\w+%$|^(?:%[-#+]?[a-z]\W?)+$|^\{[\w.[\]'"!:]*\}$|^<[\w .:/|@-]+>?$|^\$[a-z_]+\W\$[a-z_]+$|^<%|^\[[\w :-]+\]$|^@\w+@$|^__\w+__$/;
const STAND_IN_WORDS =
  /(?:^|[^a-z])(?:your|placeholder|redacted|example|sample|dummy|fake|mock|insert|replace|paste|todo|here|xxx|change[-_ ]?(?:me|it|this))/;

/** A version, a date, an Ethereum address, a list of validation rules, a design token, a colour, an algorithm. */
const HARMLESS_SHAPE =
  /^(?:[~^>=<v]{0,2}\d+\.\d+\.[\dx*]+(?:[-+/][\w.+-]*)?|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?|0x[\da-fA-F]{40}|(?:required|nullable|sometimes|bail)\|.*|[a-z][a-zA-Z]+(?:\.[a-z][a-zA-Z]+)+\.\d{2,3}|#[\da-f]{6}|(?:ed|x)25519|(?:scram-|hmac-)?sha-?\d{1,3}|aes-?\d{3}[\w-]{0,8})$/;

/** Whether `value` shows where a secret goes, or hides one that was there. */
export function isStandIn(value: string): boolean {
  if (TEMPLATE.test(value) || isFiller(value) || /EXAMPLE|[xX]{8}|^[^A-Za-z\d\xc0-\u1fff\u3040-\ud7ff]*$/.test(value))
    return true;
  if (/\*{3}|•{3}|\.{3}|…/.test(value)) return !value.split(/[*•…]+|\.{3}/).some(isLongAndRandom);
  if (/^\$(?:env:)?[A-Za-z_][\w.>-]*$/.test(value))
    return !hasMixedCase(value) || !(/\d/.test(value) || looksRandom(value));
  return STAND_IN_WORDS.test(value.toLowerCase()) && !isLongAndRandom(value);
}

function isLongAndRandom(value: string): boolean {
  return value.length >= 16 && looksRandom(value);
}

/** Whether `value` says where a secret is kept: a path, an address, the name of a variable. */
function isReference(value: string): boolean {
  if (
    /^(?:[a-z][a-z\d+]{1,20}:\/\/|(?:arn|env|file|vault|ssm|secrets?|secretref|ref|sha\d+|urn|unix|keyring|keychain|alias):|ref\+|alias\/|projects\/|ENC[[(]|@Microsoft\.KeyVault|![A-Za-z]{3,12}$|\$ANSIBLE_VAULT)/.test(
      value,
    )
  )
    return true;
  if (/^(?:[~.]{1,2}\/|[A-Z]:\\)|\.(?:pem|key|json|ya?ml|txt|env|[jt]sx?|py|go|md|p12|crt|html)$/.test(value))
    return true;
  if (/^\/(?:[a-z]{3,12}\d?|Users|Volumes)(?:\/|$)/.test(value)) return true;
  return /^\/[\w.-]+\/|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) && !looksRandom(value);
}

/** Whether `value` is what a secret is called in a store, such as `prod/db-password` or `api-keys-v2:latest`. */
function isNameOfSecret(value: string, kind: SecretKind): boolean {
  if (!/^[a-z][a-z\d]*(?:[-_/.:][A-Za-z\d]+)+$/.test(value) || hasRandomPart(value)) return false;
  const parts = value.toLowerCase().split(/[-_/.:]/);
  const isDeployed = kind === 'secret' && parts.some((part) => /^(?:prod|production|staging|db|v\d+|\d)$/.test(part));
  const isChosen = parts.some((part) => /^(?:super|very|top|not|\w*\d{3}\w*|\w+\d[a-z]+)$/.test(part));
  return (
    !isChosen &&
    (isDeployed ||
      parts.some((part) =>
        /^(?:secrets?|pass(?:words?)?|latest|credentials?|creds|keys?|tokens?|tls|certs?|auth)$/.test(part),
      ))
  );
}

/** Whether `value` is what a form calls the field, in any language. */
function isLabel(value: string): boolean {
  return !/\d|[!@#$%&*]./.test(value) && (/[^\0-\u024f]/.test(value) || hasForeignPasswordWord(value));
}

/** Whether an unquoted `value` reads as an expression: a call, an index, a member, a pointer, a type. */
function isCode(value: string): boolean {
  if (
    /^(?:![01]|null|None|nil|str|true|false|void|this|[a-z])[),;}]|^\\&|^q[qrw]?[/({]|^\*[\w*]+\(/.test(value) &&
    (value.length < 40 || !looksRandom(value))
  )
    return true;
  const [head = '', name = '', next] =
    /^[&*!@:([{]{0,3}\$?([A-Za-z_][\w$]*)(\??\.[A-Za-z_$#(]|::|->|[([<{]|)/.exec(value) ?? [];
  if (!head) return /^[([{]/.test(value) && !looksRandom(value);
  if (next)
    return /^[&*]?[\w$.:>?!#-]+(?:[([<{](?:[\w$.,:&*()[\]<>{}|-]*[)\]>},])?)?$/.test(value)
      ? !isLongAndRandom(value)
      : !/\d/.test(name) && name.length > 5 && !looksRandom(name);
  return head === value && head !== name && !/\d/.test(name) && !looksRandom(name);
}

/** Whether `value`, beside a name of this kind and written in this form, is a secret. */
export function isSecretValue(value: string, kind: SecretKind, form: Form): boolean {
  if (value.length < 4) return false;
  const fits =
    kind === 'password' || kind === 'secret' ? isHumanMade(value, kind, form) : isMachineMade(value, kind, form);
  return (
    fits &&
    !HARMLESS_SHAPE.test(value) &&
    !isStandIn(value) &&
    !isReference(value) &&
    !isNameOfSecret(value, kind) &&
    !isLabel(value) &&
    (form === 'quoted' || !isCode(value))
  );
}

/** Whether `value` looks like a password and like nothing else, so that little context is needed. */
export function isPasswordShaped(value: string): boolean {
  if (value.length < 8 || !/[a-z]/.test(value) || /[pP]ass|[(){}[\]<>=/:,|]|\.[a-z]|^[-$@.]/.test(value)) return false;
  const hasSign = /[A-Za-z\d][!@#$%^&*+~]/.test(value);
  const isChosen =
    /\d/.test(value) && (hasSign || /^[A-Z][a-z]{3,}(?:[_-]?[A-Za-z][a-z]{2,})?[_-]?\d{1,4}$/.test(value));
  const hasRandomBody =
    hasMixedCase(value) && looksRandom(value) && (hasSign || /^(?=.*\d)[A-Za-z\d]{12,}$/.test(value));
  const isName =
    /^(?:Base|Uint|Float|Bigint|Version|Option|Python|Windows|Argon|Table|Figure|Field|Value|Param|Test)/.test(value);
  return (
    (isChosen || hasRandomBody) && !isName && !ALGORITHM.test(value) && !/%0A|%20/.test(value) && !isStandIn(value)
  );
}

/** Names of things that are spoken of along with passwords, and have a digit all the same. */
const TECHNICAL =
  /^(?:[A-Z]{2,10}-\d+|[A-Z\d_-]{1,7}|[\da-f]{7,12}|[\da-f]{40}|\d+[A-Za-z]+|[#v]?\d[\d.x]*\D\d*|[a-z]\d{2,3}[a-z]\w*)$|^(?:postgres|pg|mysql|node|python|php|java|ubuntu|win|windows|ipv|tls|ssl|http|ec|es|wpa|rsa|bcrypt|ed|iso|pkcs|auth|log|line|step|user|ntlm|sqlite|n?varchar|iphone|release|sprint|x)v?-?\d{1,5}[a-z]{0,2}$|(?:^|[_-])(?:db|prod|staging|stage|dev|web|api|app|srv|server|node|host|east|west|sha\d*|password|hash)(?:[_-]|\d*$)/;

const ALGORITHM =
  /(?:^|[^a-z])(?:pkcs|socksv?\d|pbkdf|sha-?\d|argon2|aes-?\d|[bs]crypt|hmac|md5|utf-?\d|base64|oauth|[hre]s256|chacha20)/i;

/** Whether `value` mixes letters with digits or signs as a password does, and is not the name of something else. */
export function couldBePassword(value: string): boolean {
  const isTechnical =
    ALGORITHM.test(value) ||
    (TECHNICAL.test(value) && !/^\d+$/.test(value)) ||
    /\.[a-z]{2,}|^[-@#]\D|[:,]|%0A|^[A-Z]?[a-z\xdf-\u04ff]+$/.test(value);
  return !isTechnical && isSecretValue(value, 'password', 'loose');
}

const SOFTWARE =
  /^(?:pass|secret|auth|crypt|(?:react|vue|hook|form|core|[jt]s|code|plugin|lib|utils?|service|manager|client|store|side)$)/;

/** Whether `value` is three or more words that are joined into a passphrase, and make no sentence or name. */
export function isMadeOfWords(value: string): boolean {
  if (!/^[A-Za-z][a-z\xdf-\u024f]{2,}(?:(?:[-_.+][A-Za-z]|[A-Z])[a-z\xdf-\u024f]+){2,}$/.test(value)) return false;
  if (/^[a-z]+[A-Z_]|^\w+\.\w+\.\w+$/.test(value) || isStandIn(value) || TECHNICAL.test(value)) return false;
  const words = wordsOf(value);
  const isPlain = (word: string): boolean =>
    plainWords().has(word) || grammar().fillers.has(word) || SOFTWARE.test(word);
  return !words.some(isPlain) && !/(?:ed|ly)$/.test(words[0] ?? '');
}

function isMachineMade(value: string, kind: SecretKind, form: Form): boolean {
  // The last is the id of an OpenPGP key.
  if (value.length < 8 || value.includes(' ') || (value.length <= 18 && /^(?:0x)?[\dA-F]{16}$/.test(value)))
    return false;
  if (kind === 'hint')
    return value.length >= 20 && /^[\w+/=-]+$/.test(value) && hasMixedCase(value) && looksRandom(value);
  if (kind === 'key') return isLongAndRandom(value);
  if (looksRandom(value) && (value.length >= 16 || /\d/.test(value))) return form !== 'loose' || value.length >= 10;
  if (value.length >= 20 && hasRandomPart(value) && /\d/.test(value)) return true;
  if (/^[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){3,}$/.test(value)) return true;
  // A person may also choose the value of a key, as in API_KEY=Summer2024!
  if (
    form === 'loose' ||
    form === 'told' ||
    /^(?:test|my|some|valid|invalid|expired|bad|old|new|token|key)/i.test(value)
  )
    return false;
  if (form === 'setting' && /^[a-z]{10,}$/.test(value)) return !/token|key|auth|cred|ed$|ion$/.test(value);
  return /\d\d/.test(value) && /[a-z]/i.test(value) && (form !== 'line' || !/^[a-z_]+\d+$/i.test(value));
}

function isHumanMade(value: string, kind: SecretKind, form: Form): boolean {
  const isUnsure = form === 'loose' || form === 'told';
  if (/\s/.test(value)) return !isUnsure && isPassphrase(value, kind);
  if (/^\d+$/.test(value)) return !isUnsure || value.length >= 6;
  if (/^[\d.,:%-]+[a-z]{0,2}$/.test(value)) return false;
  if (value.length >= (isUnsure ? 12 : 8) && looksRandom(value) && !/^[a-z_]{4,}=/.test(value)) return true;
  if (/^[A-Za-z\xc0-\uffff_.:/'?-]+$/.test(value))
    return form === 'loose' ? /-.*-/.test(value) && isMadeOfWords(value) : isWordPassword(value, kind, form);
  return !isUnsure || (value.length >= 6 && /\d|.[!@#$%^&]/.test(value) && !NOT_A_PASSWORD.test(value.toLowerCase()));
}

/** What follows the word "password" in code and prose, and has a digit or a sign all the same. */
const NOT_A_PASSWORD =
  /^\w*(?:passw(?:or)?d|secret|pwd?)\d$|^(?:u?int|sha|md|base|b(?=\d\d(?:en|de)c)|utf|argon|aes|rfc|cve|pbkdf|scram-sha|oauth)-?\d|^[a-z]+!$|^\d+-[a-z]+$|[=()[\]{}/]|^[\w.-]+@[\w-]+\.[a-z]{2,}$|\.\w+:\d/;

function isPassphrase(value: string, kind: SecretKind): boolean {
  if (/^\s|pass(?:word|phrase)|secret/i.test(value) || value.length > 300) return false;
  if (/^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}$/.test(value)) return true;
  if (isSentence(value) || /[=(){}[\]|;]|[:.] |[^ -~]/.test(value)) return false;
  return /\d/.test(value) || value.split(' ').length > (kind === 'password' ? 2 : 3);
}

/** A passphrase may have one small word, as in "purple otters in winter". A message starts with a capital or has more. */
function isSentence(value: string): boolean {
  const words = value.split(' ');
  const fillers = words.filter((word) => grammar().fillers.has(word)).length;
  const isMessage =
    /^[A-Z][a-z]+ (?![A-Z][a-z]+ [A-Z])\D*$|\b(?:must|not|is|are|your?|please|enter|least|characters?)\b/.test(value);
  return (
    isMessage ||
    (fillers > 0 && words.length - fillers < Math.max(3, fillers + 1)) ||
    words.every((word) => plainWords().has(word))
  );
}

const ADJECTIVE =
  /(?:ed|ing|ly|ble|ive|[oa]ry|[ea]nt|al|ous|ful|less|ic|ure|[ae]te|ect|en|own|ere|ext|ion|ase|ar|ique|oire|ori[ao]|[ai]d[ao]|ect[ao]|lich|ig|chain|storage)$/;

/** A password with no digit or symbol, which has to be told from a variable, a type, a label or a resource's name. */
function isWordPassword(value: string, kind: SecretKind, form: Form): boolean {
  const parts = wordsOf(value);
  if (parts.every((word) => plainWords().has(word))) return false;
  // Too long and too ragged to be a name.
  if (value.length >= 20 && form !== 'told' && parts.length > value.length / 3.5) return true;
  if (/^(?:password|secret)s?$/i.test(value) || /[:?]$/.test(value)) return false;
  if (form === 'setting') return !value.includes('/');
  // One word with a capital is a label, in whatever language.
  if (/^[A-Z\xc0-\xde][a-z\xdf-\u024f]+$/.test(value)) return false;
  if (form === 'told')
    return kind === 'password' && (isMadeOfWords(value) || (/^[a-z]{8,}$/.test(value) && !ADJECTIVE.test(value)));
  if (parts.length > 1 && parts.some((word) => /^(?:password|passwd|pwd|credentials?|token|key|tls|name)$/.test(word)))
    return false;
  if (form === 'quoted')
    return kind === 'password'
      ? !/[./]/.test(value)
      : value.length >= 8 && (!/[-./]/.test(value) || (parts.length > 3 && isMadeOfWords(value)));
  return kind === 'password' ? /^[a-z]{5,}$|^[A-Za-z]+(?:-[A-Za-z]+)+$/.test(value) : /^[a-z]{8,}$/.test(value);
}
