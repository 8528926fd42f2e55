import { lazy, wordSet } from '../matching.ts';
import { hasMixedCase, hasRandomPart, isFiller, looksRandom } from '../randomness.ts';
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

const SENTENCE =
  /\b(?:the|an?|is|are|be|to|of|or|and|not|must|your|you|for|with|in|at|no|please|enter)\b|^[A-Z][a-z]+ \D*$/;
const TEMPLATE =
  /^\$(?:\{|\(\(|\([a-z]+[ )]|\(\w+\)$|\d$)|\$\{[\w.:-]+(?:[}[(]|$)|\{\{|^#\{|^%[({]\w+[)}]|^%\w+%$|^(?:%[-#+]?[a-z]\W?)+$|^\{[\w.[\]'"!:]*\}$|^<[\w .:/|@-]+>?$|^\$[a-z_]+\W\$[a-z_]+$|^<%|^\[[\w :-]+\]$|^@\w+@$|^__\w+__$/;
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
  if (/^(?:[a-z][a-z\d+]{1,20}:\/\/|(?:arn|env|file|vault|ssm|secret|ref|sha\d+|urn):|projects\/|ENC[[(])/.test(value))
    return true;
  if (/^(?:[~.]{1,2}\/|[A-Z]:\\)|\.(?:pem|key|json|ya?ml|txt|env|[jt]sx?|py|go|md|p12|crt|html)$/.test(value))
    return true;
  if (/^\/(?:[a-z]{3,12}\d?|Users|Volumes)(?:\/|$)/.test(value)) return true;
  return /^\/[\w.-]+\/|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) && !looksRandom(value);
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
    return /^[\w$.:>?!#-]+(?:[([<{](?:[\w$.,:&*()[\]<>{}|-]*[)\]>},])?)?$/.test(value)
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
  return (isChosen || hasRandomBody) && !isName && !isStandIn(value);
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
  if (/^[A-Za-z\xc0-\uffff_.:/'?-]+$/.test(value)) return form !== 'loose' && isWordPassword(value, kind, form);
  return !isUnsure || (value.length >= 6 && /\d|.[!@#$%^&]/.test(value) && !NOT_A_PASSWORD.test(value.toLowerCase()));
}

/** What follows the word "password" in code and prose, and has a digit or a sign all the same. */
const NOT_A_PASSWORD =
  /^\w*(?:passw(?:or)?d|secret|pwd?)\d$|^(?:u?int|sha|md|base|b(?=\d\d(?:en|de)c)|utf|argon|aes|rfc|cve|pbkdf|scram-sha|oauth)-?\d|^[a-z]+!$|^\d+-[a-z]+$|[=()[\]{}/]|^[\w.-]+@[\w-]+\.[a-z]{2,}$|\.\w+:\d/;

function isPassphrase(value: string, kind: SecretKind): boolean {
  if (/^\s|pass(?:word|phrase)|secret/i.test(value) || value.length > 300) return false;
  if (/^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}$/.test(value)) return true;
  if (SENTENCE.test(value) || /[=(){}[\]|;]|[:.] |[^ -~]/.test(value)) return false;
  return /\d/.test(value) || (kind === 'password' && value.split(' ').length > 2);
}

const ADJECTIVE =
  /(?:ed|ing|ly|ble|ive|[oa]ry|[ea]nt|al|ous|ful|less|ic|ure|[ae]te|ect|en|own|ere|ext|ion|ase|ar|ique|ble)$/;

/** A password with no digit or symbol, which has to be told from a variable, a type, a label or a resource's name. */
function isWordPassword(value: string, kind: SecretKind, form: Form): boolean {
  const parts = wordsOf(value);
  if (parts.every((word) => plainWords().has(word))) return false;
  // Too long and too ragged to be a name.
  if (value.length >= 20 && form !== 'told' && parts.length > value.length / 3.5) return true;
  if (/^(?:password|secret)s?$/i.test(value) || /[:?]$/.test(value)) return false;
  if (form === 'setting') return !value.includes('/');
  if (form === 'told')
    return (
      kind === 'password' &&
      (/^[a-z]+(?:-[a-z]+){2,}$/.test(value) || (/^[a-z]{8,}$/.test(value) && !ADJECTIVE.test(value)))
    );
  if (parts.length > 1 && parts.some((word) => /^(?:password|passwd|pwd|credentials?|token|key|tls|name)$/.test(word)))
    return false;
  if (form === 'quoted') return kind === 'password' ? !/[./]/.test(value) : value.length >= 8 && !/[-./]/.test(value);
  return kind === 'password' ? /^[a-z]{5,}$|^[A-Za-z]+(?:-[A-Za-z]+)+$/.test(value) : /^[a-z]{8,}$/.test(value);
}
