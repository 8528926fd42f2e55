import { GUTTER } from '../matching.ts';
import type { Telling } from './names.ts';

/**
 * A place where a secret stands by position, not by name. `pattern` is tried wherever one of `triggers` (separated by
 * `|`) stands, from the trigger's first character; the last group that it matches is the value.
 */
export type Place = readonly [rule: string, telling: Telling, triggers: string, pattern: string];

const raw = String.raw;

/** One shell word. */
const WORD = raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60;|&\\<>-][^\s"'\x60;|\\]{0,200}))`;
const QUOTED = raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')`;
/** The rest of a command up to some later word, continuation lines included. */
const ARGS = raw`(?:[^\n|;&]|\\\r?\n){0,400}?\s`;
/** The password in `user:password`. */
const PAIR = (separator: string): string =>
  raw`(?:"[^"\s${separator}]{0,100}${separator}([^"\n]{1,200})"|'[^'\s${separator}]{0,100}${separator}([^'\n]{1,200})'|[^\s"'${separator}]{0,100}${separator}${WORD})`;
const COMMAND = raw`(?<![\w-])[\w.-]{1,30}(?=\s)`;

function flag(commands: string, flags: string, subcommand = ''): Place {
  return ['password', 'password', commands, raw`${COMMAND}${subcommand}${ARGS}(?:${flags})${WORD}`];
}

/** For a password that is given by position, after `count` other words. */
function argument(commands: string, count: number): Place {
  return ['password', 'password', commands, raw`\w{1,30} (?:-\w{1,8} ){0,3}(?:[^\s-]\S{0,100} ){${count}}${WORD}`];
}

export function places(): readonly Place[] {
  return [
    // Addresses and connection strings
    [
      'url-password',
      'password',
      '://',
      raw`://[^\s:/"'<>]{0,100}:(?!\d{1,5}[/?#"',])([^\s"'\x60]{1,200}?)@(?=[\w[$%{<(.-][^\s@/"']{0,200}(?:[\s/"']|$)|/)`,
    ],
    ['url-token', 'key', '://', raw`://([\w.~%+-]{16,300}):?(?:x-oauth-basic|x)?@`],
    ['url-password', 'password', '@tcp(|@unix(', raw`(?<=[\w.-]:([^\s"'\x60:]{1,100}))@`],
    ['url-password', 'password', 'jdbc:oracle', raw`jdbc:oracle:\w{1,10}:\w{1,60}/([^\s@]{1,100})@`],
    ['url-password', 'password', 'sqlplus|expdp|impdp', raw`\w{5,7} (?:-\w{1,10} )?["']?\w{1,60}/([^\s@]{1,100})`],
    ['url-signature', 'key', 'sig=|ignature=', raw`(?<=[?&;][\w-]{0,20})\w{3,8}=([\w%+/=~-]{16,1024})`],
    ['url-token', 'key', 'code=', raw`(?<=[?&])code=([\w%/.~=-]{20,1024})`],
    ['url-token', 'key', 'key=|appid=', raw`(?<=[?&])\w{3,5}=([\w-]{20,200})`],
    ['webhook-url', 'key', 'hooks.slack.com', raw`hooks\.slack\.com/\w{1,20}/(?:[A-Z\d]{1,20}/){1,3}(\w{16,100})`],
    ['webhook-url', 'key', '/webhooks/', raw`/webhooks/\d{10,25}/([\w-]{30,200})`],
    ['webhook-url', 'key', 'IncomingWebhook/', raw`IncomingWebhook/([\w/-]{32,200})`],
    ['webhook-url', 'key', 'hooks/catch/', raw`hooks/catch/\d{1,12}/(\w{5,40})`],
    [
      'webhook-url',
      'key',
      '/hook|/webhook|/with/key/|hc-ping.com/',
      raw`(?<=https?://[^\s"']{0,120})(?:/(?:web)?hooks?|/with/key|hc-ping\.com)/([\w-]{20,200})`,
    ],
    ['url-token', 'key', 'infura.io/|alchemy.com/|quiknode.pro/', raw`[\w.]{9,12}/(?:v\d/)?([\w-]{20,100})`],
    ['telegram-token', 'key', '/bot', raw`/bot\d{6,12}:([\w-]{30,60})`],
    // Headers
    [
      'token',
      'token',
      'uthorization',
      raw`uthorization["']?[:=,] ?["']?[A-Za-z][\w-]{1,30} ([\w+/=.~:-]{8,4096})(?![\w+/=.~:-]|")`,
    ],
    ['token', 'token', 'Basic ', raw`Basic ([A-Za-z\d+/]{12,1024}={0,2})`],
    // Command lines
    [
      'password',
      'password',
      'curl|wget',
      raw`${COMMAND}${ARGS}(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])${PAIR(':')}`,
    ],
    ['token', 'key', 'curl', raw`${COMMAND}${ARGS}(?:-u ?|--user[ =])["']?([\w-]{16,200}):`],
    [
      'password',
      'password',
      ' -u | --user | -a | --auth ',
      raw` --?\w{1,4} (?!\w{1,30}:\w{1,12}\s|["']?\$|\d{1,6}:)${PAIR(':')}`,
    ],
    ['password', 'password', 'smbclient|rpcclient|smbget', raw`${COMMAND}${ARGS}(?:-U ?|--user[ =])${PAIR('%')}`],
    flag('mysql|mariadb|7z|unrar|rar ', '-p'),
    flag('sshpass', '-p ?', raw`(?= -p)`),
    flag('mongo|cqlsh|influx|cypher-shell|twine|rabbitmqadmin|mqttx', '-p '),
    [
      'password',
      'password',
      ' login',
      raw` login(?<=(?:docker|podman|buildah|skopeo|nerdctl|registry|oras|crane|az|oc|cf|fly|acr) login)${ARGS}-p[ =]?${WORD}`,
    ],
    flag('redis-cli|valkey-cli|keydb-cli', '-a '),
    flag('sqlcmd|bcp |isql|ipmitool|mosquitto_|zip ', '-P ?'),
    flag('ldap|add-generic-password|add-internet-password', '-w ?'),
    flag('ssh-keygen', '-[NP] '),
    flag('snmpwalk|snmpget|snmpset', '-[cAX] (?!public)'),
    flag('unlock-keychain|create-keychain', '-p '),
    ['secret', 'secret', 'secret set|secrets set', raw`secrets? set${ARGS}(?:-b |--body[ =]|--value[ =])${WORD}`],
    ['secret', 'secret', '--secret-string', raw`--secret-string[ =](?!["']?\{)${WORD}`],
    ['password', 'password', 'pass:', raw`(?<=-pass(?:in|out|word)? ["']?)pass:([^\s"']{1,200})`],
    [
      'password',
      'password',
      'htpasswd',
      raw`htpasswd(?= -\w{0,4}b| -\w{1,4} -\w{0,4}b) (?:-\w{1,8} ){1,3}(?:\S{1,200} ){1,2}${WORD}(?= *(?:$|[|>;&)]))`,
    ],
    argument('add_user|change_password', 1),
    ['password', 'password', 'chpasswd', raw`(?<=\w:([^\s"':]{1,100})["']? ?\| ?(?:sudo )?)chpasswd`],
    [
      'password',
      'password',
      '--password-stdin|--with-token|sudo -S|--stdin',
      raw`(?<=(?:echo|printf) (?:-n )?${WORD} ?\|[^\n|]{0,200})[-s]`,
    ],
    [
      'password',
      'password',
      'ConvertTo-SecureString',
      raw`ConvertTo-SecureString (?:-String |-AsPlainText |-Force ){0,3}${QUOTED}`,
    ],
    ['password', 'password', '/user:', raw`(?<=net use [^\n]{0,200})/user:\S{1,100} (?!/)${WORD}`],
    // Statements and calls
    [
      'password',
      'password',
      'IDENTIFIED |identified ',
      raw`\w{10} (?:(?:WITH|with) \w{1,40} )?(?:BY|by) (?:${QUOTED}|(\w{0,30}\d[\w#$]{0,30}))`,
    ],
    ['password', 'password', 'AUTH ', raw`(?<=^|> )AUTH (?:\w{1,40} )?(\S{0,60}\d\S{0,60})$`],
    [
      'password',
      'password',
      'Auth(|Credential(|Credentials(|login(|auth=(|basic(|Authentication(|authenticate(',
      raw`[\w=]{4,14}\((?:"[^"\n]{0,100}"|'[^'\n]{0,100}'|\w{1,30}), ?${QUOTED}`,
    ],
    [
      'password',
      'password',
      'getConnection(|mysqli(|mysqli_connect(|PDO(',
      raw`\w{3,14}\((?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[$\w]{1,30}), ?){2}${QUOTED}`,
    ],
    // Credential files and device settings
    [
      'password',
      'password',
      'password ',
      raw`(?<=\blogin[ \t]{1,8}\S{1,100}\s{1,20}|\bmachine \S{1,100}\s{1,20})password +(\S{1,200})`,
    ],
    [
      'password',
      'password',
      'requirepass|masterauth|rootpw',
      raw`(?<=^${GUTTER}[ \t]{0,8}|--)\w{6,11}[ \t]{1,20}${WORD}`,
    ],
    [
      'password',
      'password',
      ':5432:|:5433:|:6432:|:6543:|:*:',
      raw`:(?:\d{4}|\*):[\w*.-]{1,63}:[\w*.@-]{1,63}:([^\s"']{1,200})`,
    ],
    [
      'password',
      'password',
      'snmp-server community|rocommunity|rwcommunity',
      raw`[\w -]{2,12}community (?!public)(\S{1,100})`,
    ],
    ['password', 'password', 'password 7|password 0|secret 0|isakmp key', raw`\w{6,8} (?:[07]|key) (\S{6,100})`],
    ['password', 'password', ': PSK', raw`: PSK ${QUOTED}`],
    ['password-hash', 'key', '$2a$|$2b$|$2y$|$argon2|$apr1$|$1$|$5$|$6$|$y$', raw`(\$\w{1,8}\$[\w./+=,$]{20,200})`],
    ['password-hash', 'key', '{SHA}|{SSHA}|pbkdf2_sha|SCRAM-SHA-256$', raw`([\w{}-]{5,20}[\w./+=:$]{24,200})`],
    ['private-key', 'key', '"d":|"p":|"q":|"dp":|"dq":|"qi":|"k":', raw`"\w{1,2}": ?"([\w-]{22,2000})"`],
    [
      'recovery-phrase',
      'password',
      'phrase|nemonic',
      raw`\w{6,7}[^\n]{0,20}?[\s:="']{1,8}((?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8})(?=["'.\r\n]|$)`,
    ],
  ];
}
