import { GUTTER } from '../matching.ts';

/** How a value without quotes counts after a link. */
export type Unquoted = 'never' | 'setting' | 'element' | 'loose' | 'told' | 'spaced';

/**
 * A way in which a value follows its name, other than by `=` or `:` alone. `pattern` is tried at the end of the name,
 * if what follows holds `sign`.
 */
export type Link = readonly [sign: string, unquoted: Unquoted, pattern: string];

const raw = String.raw;
const NEXT_LINE = raw`[ \t]{0,20}\r?\n${GUTTER}[ \t]{0,60}`;

export function links(): readonly Link[] {
  return [
    // password: string = "…", var password string = "…", char password[] = "…"
    ['=', 'never', raw`(?:\??: ?[&\w'.[\]<>| ]{1,30}?|\[\d{0,4}\]| \w{1,10}) ?= ?(?:\w{1,20}\((?:default=)?)?`],
    // password = []byte("…"), setPassword("…")
    [
      '(',
      'never',
      raw`["']? ?:?[=:] ?(?:\[\]byte|(?:new )?(?:Secret\w{0,10}|String|Some|sensitive|Buffer\.from|String::from))\(`,
    ],
    [
      '(',
      'never',
      raw`\((?<=(?:(?:[sS]et|[wW]ith)\w{3,20}|\.(?:password|\w{0,10}(?:[sS]ecret|Key|_key|Token))|Credential)\()`,
    ],
    // define('PASSWORD', '…'), env.PASSWORD || '…'
    [',', 'never', raw`(?:"?\])?["'](?<=\(\s?["'][^\s'/]{1,80}["']), {0,20}(?:default=)?`],
    // set "Smtp:Password" "…", config set auth.password …
    [
      ' ',
      'setting',
      raw`["']? (?<=(?:\b(?:set|SET|put|setx|setenv|[cC]onfig) (?:--?\w{1,10} ){0,2}|\b(?:HSET|hset|write) \S{1,80} )["']?[\w:/.-]{0,80}(?:[_:./A-Z-][\w-]{2,30}|requirepass)["']? )(?=["']|\S{1,200}(?:\r?$| -| &&| [|;>]))(?!-)`,
    ],
    ['||', 'never', raw`["'\])]{0,2} \|\| `],
    ['?', 'never', raw`["'\])]{0,2} \?[?:] `],
    [' or ', 'never', raw`["'\])]{1,2} or `],
    // {password, "…"}, in Erlang
    [',', 'never', raw`,(?<=\{\w{1,40},) ?(?:<<)?`],
    // <password>…</password>, <key>Password</key><string>…</string>
    [
      '>',
      'element',
      raw`(?=[ ">])(?<=<[\w:.-]{1,80}|(?:name|key)="[\w.-]{1,80})"?(?: [\w:]{1,30}="[^"<>]{0,80}"){0,3}>(?:<!\[CDATA\[|${NEXT_LINE})?`,
    ],
    ['</', 'element', raw`</\w{1,10}>(?:${NEXT_LINE}| {0,4})<(?:string|value)>`],
    // name: PASSWORD, then value: …
    [
      'alue',
      'setting',
      raw`["']?,?(?:${NEXT_LINE}| {0,4})(?:["-]{0,2}type"?[:= ] ?"?\w{1,20}"?,?\s{1,20})?["']?(?:--)?(?:Parameter|\w{1,10}:)?[vV]alue["']? {0,20}[:= ] ?`,
    ],
    // variable "password" { default = "…" }, and the same in JSON and YAML
    ['{', 'never', raw`":? ?\{[^{}]{0,300}?\b(?:default|value|defaultValue)"? {0,20}[=:] ?`],
    [
      ':',
      'setting',
      raw`:(?:${NEXT_LINE}(?:[Tt]ype|NoEcho|[Dd]escription): [^\n]{1,120}){0,3}${NEXT_LINE}(?:[Dd]efault|[Vv]alue): `,
    ],
    // password: |, and a value alone on the next line
    [
      '\n',
      'loose',
      raw`["']?(?::| =)(?: [|>][-+]?| [([\\])?${NEXT_LINE}(?:- )?(?=["'][^\n]{1,500}["'][,;]?\r?$|[^\s:=]{1,2000}={0,2}\r?$)(?!\w{1,30}=\r?$)`,
    ],
    // Dumps: PHP's var_dump and serialize, Erlang, DynamoDB, Redis, LDAP, the Windows registry
    ['string(', 'never', raw`"(?::[\w":]{1,60})?\] ?=>(?:${NEXT_LINE}| ?)string\(\d{1,4}\) `],
    ['";s:', 'never', raw`";s:\d{1,4}:`],
    ['<<', 'never', raw`(?:">>)?(?:,| =>) ?<<`],
    ['"S"', 'never', raw`": ?\{(?:${NEXT_LINE}| ?)"S": ?`],
    [') "', 'never', raw`"${NEXT_LINE}\d{0,4}\) `],
    [':: ', 'setting', raw`:: (?=[\w+/]{8,200}={0,2}\r?$)`],
    ['REG_', 'setting', raw` {1,20}REG_SZ {1,20}`],
    // A part of a multipart form
    ['"', 'setting', raw`\]?"(?<=; name="[\w.[\]-]{1,80}")${NEXT_LINE}${NEXT_LINE}`],
    // A name and its value on lines of their own
    ['\n', 'loose', raw`(?<=^${GUTTER}(?:[\w/.:-]{0,80}[/_:])?[a-z]{4,12})${NEXT_LINE}(?=\S{8,200}\r?$)`],
    // The one column of a query's result
    ['---', 'loose', raw`[ |]{0,80}${NEXT_LINE}[-+]{4,200}${NEXT_LINE}(?:\| )?(?=\S{1,200}[ |]{0,80}\r?$)`],
    // A row of settings: smtp_password,… and (7, 'smtp_password', '…')
    ['', 'loose', raw`"?[,|;](?<=[_.]\w{3,20}"?.)(?=[^\s,|;]{6,200}(?:[,|;]|\r?$))`],
    [',', 'never', raw`'(?<=\(\d{1,9}, ?'[\w.-]{1,80}'), ?`],
    // A field of a page as a browser tool lists it: textbox "Password" [ref=e7]: …
    [': ', 'setting', raw`[ *:]{0,3}"(?<=textbox "[^"\n]{1,80}")(?: \[[\w=]{1,20}\]){0,4}: `],
    // | Password | … |
    [' |', 'loose', raw`[*\x60]{0,2} {1,40}\| {1,40}(?=[^|\n]{1,300}\||\S{1,200}\r?$)`],
    [' │', 'loose', raw` {1,40}\u2502 {1,40}`],
    // the password for the database is …
    [
      ' ',
      'told',
      raw`\x60?(?: (?:for|of|on|to|I|we) [^\n:=]{1,50}?)? (?:is|was|to|as|should be|will be)(?: now| still| set to)?:? `,
    ],
    [': ', 'loose', raw` (?:(?:for|of|on|to|is|was) [^\n:=]{1,50}|\d{1,2}|\([\w ]{1,20}\)): {1,20}`],
    ['', 'spaced', raw`[ \t]{1,40}(?:(?:->|\u2192|-|\u2014) )?`],
  ];
}
