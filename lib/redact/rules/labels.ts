import { hasForeignPasswordWord } from './languages.ts';
import { type SecretKind, secretKindOf } from './names.ts';

const SUREST_FIRST: readonly SecretKind[] = ['password', 'secret', 'token', 'key', 'hint'];

function surest(kinds: readonly (SecretKind | undefined)[]): SecretKind | undefined {
  return SUREST_FIRST.find((kind) => kinds.includes(kind));
}

/** The surest kind of secret that any word of a command, a path or a description names. */
export function kindOfWords(text: string): SecretKind | undefined {
  const words = text.split(/[^\w.-]+/).map((word) => word.replace(/[_.-]?(?:input|field|box|txt)$/i, ''));
  const pairs = words.map((word, i) => (/^keys?$/i.test(word) ? `${words[i - 1] ?? ''} ${word}` : word));
  return hasForeignPasswordWord(text) || /\bPIN\b/.test(text) ? 'password' : surest(pairs.map(secretKindOf));
}

/** What is typed into the field of a form, or kept in the setting, that `label` describes or selects. */
export function kindOfLabel(label: string): SecretKind | undefined {
  const isOtherField = /e-?mail(?![\W_]*(?:pass|api|token))|user ?name|hint|search|policy|length|strength|label/i.test(
    label,
  );
  return isOtherField && !/^password (?:field|input|text)/i.test(label) ? undefined : kindOfWords(label);
}

/** Fields whose own names say nothing of what they hold. */
export function isPlainField(key: string): boolean {
  return key.length <= 20 && (/^[a-z_]*value$/i.test(key) || key === 'text');
}

const NAMING_FIELD = /(?:name|key|^id|label|title|path|variable|setting|purpose|type|autocomplete)$/i;
const SELECTING_FIELD = /^(?:element|selector|locator|target|field|placeholder|ref|xpath|css)/i;
const HIDING_FIELD = /^(?:is_?)?(?:sensitive|secret|secured?|masked|encrypted|concealed)$/i;
const HIDDEN_TYPE = /^(?:SecureString|concealed|sensitive|encrypted|secret_text)$|\.vault\.azure\.net\/secrets\//i;

/** What the plain field `key` holds, by the other fields of its record. */
export function kindOfSiblings(key: string, fields: readonly (readonly [string, unknown])[]): SecretKind | undefined {
  // A text with a name is most often a message, so it counts only as what a browser tool types.
  if (key === 'text' && !fields.some(([name]) => SELECTING_FIELD.test(name))) return undefined;
  const kinds = fields.map(([name, value]) => {
    if (value === true || value === 'true') return HIDING_FIELD.test(name) ? 'secret' : undefined;
    if (typeof value !== 'string' || value.length > 200) return undefined;
    if (!NAMING_FIELD.test(name) && !SELECTING_FIELD.test(name)) return undefined;
    return HIDDEN_TYPE.test(value) ? 'secret' : kindOfLabel(value);
  });
  return surest(kinds);
}
