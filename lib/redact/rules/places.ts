import { GUTTER } from '../matching.ts';
import type { SecretKind } from './names.ts';

/**
 * A place where a secret stands by position, not by name. `pattern` is tried wherever one of `triggers` stands, from
 * the trigger's first character, and the last group that it matches is the value. Triggers are separated by `|` and
 * have three characters or more. Every repetition in a pattern is bounded, which keeps the time linear. With a
 * kind that starts with `by-`, the words of the command or the selector of the field must name a secret.
 */
export type PositionRule = readonly [
  rule: string,
  kind: SecretKind | 'maybe-password' | 'chosen' | 'password-shaped' | 'certain' | 'by-command' | 'by-field',
  triggers: string,
  pattern: string,
];

/** What `<name>` stands for in a pattern. */
const PARTS: Readonly<Record<string, string>> = {
  /** One shell word. */
  word: `(?:<quoted>|([^\\s"'\`;|&\\\\<>-][^\\s"'\`;|\\\\]{0,200}))`,
  quoted: `(?:"([^"\\n]{1,200})"|'([^'\\n]{1,200})')`,
  /** A value up to a space, a quote or an escape. */
  bare: `([^\\s"'\`\\\\]{1,200})`,
  /** A program, and its arguments up to a later word. */
  command: '(?<![\\w-])[\\w.-]{1,30}(?=\\s)<arguments>',
  arguments: '(?:[^\\n|;&\\\\]|\\\\\\r?\\n){0,300}?\\s',
  /** The password in `user:password`. */
  login: `(?:"[^"\\s:]{0,100}:([^"\\n]{1,200})"|'[^'\\s:]{0,100}:([^'\\n]{1,200})'|[^\\s"':]{0,100}:<word>)`,
  /** An argument of a call, with its comma. */
  argument: `(?:(?:"[^"\\n]{0,200}"|'[^'\\n]{0,200}'|[$\\w]{1,30}), ?)`,
  /** A word of a command that stores or uses what it reads. */
  stores: `(?<![\\w/.])(?:add|put|set|create|insert|store|update|login|encrypt\\w{0,7}|\\w{0,3}passwd|unlock|kinit|passphrase-fd|cryptsetup|base64)\\b`,
  gutter: GUTTER,
};

export function sourceOf(pattern: string): string {
  return pattern.replace(/<([a-z]+)>/g, (_, name: string) => sourceOf(PARTS[name] ?? ''));
}

const password = (triggers: string, pattern: string): PositionRule => ['password', 'password', triggers, pattern];
const flag = (commands: string, flags: string): PositionRule => password(commands, `<command>${flags}<word>`);

/** A secret that is the argument after `skipped` others, flags aside. */
const argument = (commands: string, skipped: number): PositionRule =>
  password(
    commands,
    `(?:${commands})(?: --?[\\w-]{1,30}){0,4}(?: (?:<quoted>|[^\\s"'-]\\S{0,100})){${skipped}} <word>(?= {0,4}(?:$|["'\\x60|>;&)#-]))`,
  );

export function places(): readonly PositionRule[] {
  return [
    // Addresses and connection strings
    [
      'url-password',
      'password',
      '://',
      `://[^\\s:/"'<>]{0,100}:(?!\\d{1,5}[/?#"',\\\\])([^\\s"'\\x60\\\\]{1,200}?)@(?=[\\w[$%{<(.-][^\\s@/"']{0,200}(?:[\\s/"']|$)|/)`,
    ],
    ['url-token', 'key', '://', `://([\\w.~%+-]{16,300}):?(?:x-oauth-basic|x)?@`],
    ['url-password', 'password', '@tcp(|@unix(', `(?<=[\\w.-]:([^\\s"'\\x60:]{1,100}))@`],
    ['url-password', 'password', 'jdbc:oracle', `jdbc:oracle:\\w{1,10}:\\w{1,60}/([^\\s@]{1,100})@`],
    ['url-password', 'password', 'sqlplus|expdp|impdp', `\\w{5,7} (?:-\\w{1,10} )?["']?\\w{1,60}/([^\\s@\\\\]{1,100})`],
    ['url-signature', 'key', 'sig=|gnature=', `(?<=[?&;][\\w-]{0,20}|, Si)\\w{3,8}=([\\w%+/=~-]{16,1024})`],
    ['url-token', 'key', '?code=|&code=', `.code=([\\w%/.~=-]{20,1024})`],
    ['url-token', 'key', '?key=|&key=|?appid=|&appid=', `.\\w{3,5}=([\\w-]{20,200})`],
    ['webhook-url', 'key', 'slack.com/', `(?<=hooks\\.)slack\\.com/\\w{1,20}/(?:[A-Z\\d]{1,20}/){1,3}(\\w{16,100})`],
    ['webhook-url', 'key', '/webhooks/', `/webhooks/\\d{10,25}/([\\w-]{30,200})`],
    ['webhook-url', 'key', 'Webhook/', `(?<=Incoming)Webhook/([\\w/-]{32,200})`],
    ['webhook-url', 'maybe-password', '/hooks/catch/', `/hooks/catch/\\d{1,12}/(\\w{5,40})`],
    [
      'webhook-url',
      'key',
      '/hook|/webhook|/with/key/|hc-ping.com/',
      `(?:/(?:web)?hooks?|/with/key|hc-ping\\.com)/([\\w-]{20,200})(?<=https?://[^\\s"']{0,300})`,
    ],
    ['url-token', 'key', 'infura.io/|alchemy.com/|quiknode.pro/', `[\\w.]{9,12}/(?:v\\d/)?([\\w-]{20,100})`],
    ['url-token', 'certain', 'rtmp', `rtmps?://[\\w.:-]{1,100}/\\w{1,20}/(?=[\\w-]{0,40}\\d)([\\w-]{16,200})`],
    ['telegram-token', 'key', '/bot', `/bot\\d{6,12}:([\\w-]{30,60})`],
    [
      'url-token',
      'key',
      '_hooks/|/reset|/invite|/magic|/verify',
      `(?:_hooks|/(?:reset|invite|magic|verify)[a-z_-]{0,12})/([\\w-]{20,200})(?<=https?://[^\\s"']{0,300})`,
    ],
    [
      'webhook-url',
      'key',
      'WEBHOOK|ebhook',
      `\\w{6,20}["']? ?[:=] ?["']?https://[\\w./-]{1,200}/([\\w-]{20,200})(?![\\w./-])`,
    ],
    [
      'url-password',
      'maybe-password',
      '@db|@localhost|@127.0|@10.|@192.168|@postgres|@mysql|@redis|@proxy',
      `(?<=[\\s="'][\\w.-]{1,40}:([^\\s"'\\x60:/]{6,100}))@`,
    ],
    // Headers
    [
      'token',
      'token',
      'zation',
      `(?<=uthori)zation["']?[:=,] ?["']?[A-Za-z][\\w-]{1,30} ([\\w+/=.~:-]{8,4096})(?![\\w+/=.~:-])(?<!\\w=)`,
    ],
    ['token', 'key', 'Basic ', `Basic ([A-Za-z\\d+/]{12,1024}={0,2})`],
    // Command lines
    password('curl', `<command>(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])<login>`),
    ['token', 'key', 'curl', `<command>(?:-u ?|--user[ =])["']?([\\w-]{16,200}):`],
    [
      'password',
      'maybe-password',
      '-u |--user |-a |--auth ',
      `(?<=\\s)--?\\w{1,4} (?!["']?(?:\\$|\\d{1,6}:|\\w{1,10}://))<login>`,
    ],
    password('smbclient|rpcclient|smbget', `<command>(?:-U ?|--user[ =])["']?[^\\s%]{1,100}%<bare>`),
    flag('mysql|mariadb|7z |7za |unrar', '-p'),
    password('sshpass', 'sshpass -p ?<word>'),
    flag('mongo|cqlsh|influx|cypher-shell|twine|rabbitmqadmin|mqttx|unlock-keychain', '-p '),
    password(
      'login ',
      `(?<=(?:docker|podman|buildah|skopeo|nerdctl|registry|oras|crane|az|oc|cf|fly|acr) )login<arguments>-p[ =]?<word>`,
    ),
    flag('redis-cli|valkey-cli|keydb-cli', '-a '),
    flag('sqlcmd|bcp |isql|ipmitool|mosquitto_|zip |unzip ', '-P ?'),
    flag('ldap|add-generic-password|add-internet-password', '-w ?'),
    flag('ssh-keygen', '-[NP] '),
    flag('snmpwalk|snmpget|snmpset', '-[cAX] (?!public)'),
    [
      'secret',
      'by-command',
      '--value|--body |--body=|--secret-string|--plaintext|--string-value|--data-value',
      `(?<!gh (?:pr|issue|release) [^\\n]{0,300})--[a-z-]{4,14}[ =]<word>`,
    ],
    ['secret', 'secret', 'secret set|secrets set', `secrets? set<arguments>-b <word>`],
    [
      'secret',
      'secret',
      'pulumi ',
      `pulumi config set (?:--secret \\S{1,100} <word>|\\S{1,100} (?:--secret <word>|<word> --secret))`,
    ],
    [
      'secret',
      'by-command',
      'echo |printf ',
      `\\w{4,6} (?:-\\w{1,2} |["']?%s(?:\\\\n)?["']? (?:<quoted> )?)?<word> ?\\|(?= ?(?:\\\\\\r?\\n)?[^\\n|]{0,100}?<stores>)`,
    ],
    ['secret', 'by-command', '<<<', `(?<=<stores>[^\\n|]{0,200})<<< ?<word>`],
    [
      'secret',
      'by-command',
      "<<E|<< E|<<'|<< '|<<\"",
      `(?<=<stores>[^\\n|]{0,200})<< ?["']?\\w{1,10}["']?\\r?\\n<gutter>(\\S{1,200})\\r?\\n<gutter>[A-Z]{3}`,
    ],
    [
      'password',
      'maybe-password',
      '--from-literal',
      `(?<=create secret [^]{0,400})--from-literal[ =]["']?(?!\\w{0,20}(?:user|USER|host|HOST|name|NAME))[\\w.-]{1,60}=["']?<bare>`,
    ],
    ['password', 'maybe-password', 'vault ', `vault (?:kv put|write)<arguments>value=<word>`],
    password('base64', `(?<=echo -n ["']?((?=\\S{0,40}\\d)(?=\\S{0,40}[!@#%&*])[^\\s"':]{8,60})["']? ?\\| ?)base64`),
    argument(
      'vault login|operator unseal|cargo login|bw unlock|reset-admin-password|encrypt_string|add-authtoken|ngrok authtoken|mkpasswd|cli AUTH|cli auth',
      0,
    ),
    argument(
      'wpa_passphrase|bw login|user-secrets set|credstash put|samba-tool user create|samba-tool user add|dscl . -passwd|authenticate_user',
      1,
    ),
    argument('mosquitto_passwd|admin user add|-setairportnetwork|prosodyctl register|ejabberdctl register', 2),
    flag('mysqladmin|nmcli', '(?:password|wifi-sec.psk) '),
    flag('xfreerdp|cmdkey|schtasks|signtool', '/(?:p|pass|[rR][pP])[: ]'),
    flag(
      'security import|security create-keychain|psexec|PsExec|evil-winrm|smbpasswd|useradd|clickhouse|supabase ',
      '-[pP] ',
    ),
    password('pass:', `(?<=-pass(?:in|out|word)? ["']?)pass:<bare>`),
    password(
      'htpasswd',
      `htpasswd(?= -\\w{0,4}b| -\\w{1,4} -\\w{0,4}b) (?:-\\w{1,8} ){1,3}(?:\\S{1,200} ){1,2}<word>(?= {0,4}(?:$|[|>;&)]))`,
    ),
    password('rabbitmqctl', `rabbitmqctl (?:add_user|change_password) \\S{1,100} <word>`),
    password('net user ', `net user \\S{1,60} (?![/*])<word>`),
    password('SETUSER|setuser', `\\w{7}(?<=(?:ACL|acl) \\w{7})[^\\n]{1,200}? ["']?><bare>`),
    password('SHA |MD5 |AES |DES ', `(?<=createUser [^\\n]{1,200})\\w{3} <word>`),
    ['password', 'chosen', '-u |-U ', `(?<=\\s)(?<!mysql[^\\n]{0,200})-\\w [\\w.@-]{1,60} -[pP] ?<word>`],
    // Any other program that is given an account and then what can only be its password
    [
      'password',
      'password-shaped',
      'user |User |USER |login |account ',
      `\\w{4,7} (?:[\\w@./-]{1,60} ){1,3}?["']?((?=[^\\s"']{0,40}[!@#$%^&*]|[A-Z]\\w{3,30}\\d\\b)[^\\s"'\\x60\\\\]{8,40})(?=["']?(?: -|$))`,
    ],
    password('chpasswd', `(?<=\\w:([^\\s"':]{1,100})["']? ?\\| ?(?:sudo )?)chpasswd`),
    password(
      '--password-stdin|--with-token|sudo -S|--stdin',
      `(?<=(?:echo|printf) (?:-n )?<word> ?\\|[^\\n|]{0,200})[-s]`,
    ),
    password('-SecureString', `-SecureString (?:-String |-AsPlainText |-Force ){0,3}<quoted>`),
    password('/user:', `(?<=net use [^\\n]{0,200})/user:\\S{1,100} (?!/)<word>`),
    password('lftp', `<command>-u ?["']?[\\w.@-]{1,60},<bare>`),
    password('openssl ', `openssl (?:enc|aes|des)<arguments>-[kK] <word>`),
    password('http-basic.', `http-basic\\.[\\w.-]{1,60} \\S{1,60} <word>`),
    password('alias set ', `(?<=mc )alias set \\S{1,60} \\S{1,200} \\S{1,100} <word>`),
    ['password', 'password-shaped', '-p |-P |-w |-W |-k |-a ', `(?<=\\s)-\\w <word>`],
    [
      'token',
      'key',
      '-k |-t ',
      `(?<=\\s)-\\w ["']?(?![\\da-f]{40}\\b|[\\da-f]{64}\\b)([A-Za-z\\d]{24,200}|[\\da-f]{8}-[\\da-f-]{27})(?=["'\\s]|$)`,
    ],
    ['token', 'key', '-t |-k ', `(?<= (?:auth|login) [^\\n|;&]{0,100})-\\w <word>`],
    // What a browser tool or a test types into a field
    [
      'password',
      'by-field',
      '.fill(|.type(|send_keys(|sendKeys(|SendKeys(|setValue(|Sequentially(|typeText(|.value = ',
      `[\\w.]{5,13}(?:\\(| = )(?:<quoted>, ?|[^\\n"']{1,40}\\([^\\n()]{1,80}\\), ?)?<quoted>(?=\\)|, ?[{a-z]|;|$)`,
    ],
    ['password', 'by-field', ', with: ', `(?<=fill_in [^\\n]{1,80}), with: <quoted>`],
    ['password', 'by-field', '-browser |playwright-cli ', `[\\w-]{8,14} (?:fill|type) (?:<quoted>|\\S{1,80}) <word>`],
    // Statements and calls
    [
      'key',
      'key',
      'key = |KEY = |key := ',
      `(?<!\\w)\\w{3} :?= b?["']([\\da-fA-F]{32}|[\\da-fA-F]{48}|[\\da-fA-F]{64})["']`,
    ],
    [
      'password',
      'maybe-password',
      'connect(|Connect(|auth(|authenticate(|sign(|verify(|signIn(|Login(|bind_s(',
      `\\w{4,12}\\((?:\\{[^{}]{0,100}\\}, ?|<argument>){1,2}<quoted>(?=\\)|, ?[{[(\\w])`,
    ],
    password(
      'IDENTIFIED |identified ',
      `\\w{10} (?:(?:WITH|with) \\w{1,40} )?(?:BY|by) (?:<quoted>|(?<=BY )([\\w#$]{1,60}))`,
    ),
    ['password', 'maybe-password', 'AUTH ', `(?<=^|> )AUTH (?:\\w{1,40} )?<bare>$`],
    password('Auth(|Credential(|Credentials(|login(|auth=(|Authentication(', `[\\w=]{4,14}\\(<argument><quoted>`),
    password('getConnection(|mysqli(|mysqli_connect(|PDO(', `\\w{3,14}\\(<argument>{2}<quoted>`),
    password('PASSWORD(', `PASSWORD\\(<quoted>\\)`),
    [
      'private-key',
      'key',
      'accounts: [|Wallet(|ToAccount(|from_key(',
      `[\\w: ]{6,10}[[(]\\s{0,40}["'](?:0x)?([\\da-fA-F]{64})["']`,
    ],
    password('Credentials(', `Credentials\\(<argument>{3}<quoted>`),
    // After the name of an account
    ['password', 'chosen', ' / ', `(?<=@[\\w.-]{3,60}\\x60?|(?:admin\\w{0,10}|root)\\x60?) / \\x60?<bare>(?<![.,])`],
    [
      'password',
      'maybe-password',
      'root:|admin:|ubuntu:',
      `(?<=^<gutter> {0,20})\\w{4,6}:([^\\s"'\\x60\\\\:]{6,100})$`,
    ],
    [
      'password',
      'password-shaped',
      'admin|root|postgres|Administrator',
      `(?<![\\w/-])[A-Za-z]{4,13}["']?(?::|/| / |, ?| )["']?<bare>`,
    ],
    ['password', 'maybe-password', 'auth |Auth ', `\\w{4} [\\w.-]{2,30}:<bare>`],
    password('_AUTH', `_AUTH(?:=|: )["']?[a-z]\\w{1,30}[/:](?!/)<bare>`),
    // Credential files and device settings
    ['private-key', 'key', '<D>|<P>|<Q>|<DP>|<DQ>|<InverseQ>', `.\\w{1,8}>([A-Za-z\\d+/]{40,2000}={0,2}).\\/`],
    password(':587 |:465 ', `:\\d{3} {1,8}[\\w.@+-]{1,80}:<bare>$`),
    ['cookie', 'key', 'TRUE\t|FALSE\t', `\\w{4,5}\\t\\d{1,12}\\t\\S{1,100}\\t([^\\s\\\\]{16,2000})`],
    ['password-hash', 'key', `"md5|'md5`, `.(md5[\\da-f]{32})\\b`],
    password(
      'password ',
      `(?<=\\b(?:login|machine) \\S{1,100}\\s{1,20})password <bare>(?=\\s{0,4}$| machine| account)`,
    ),
    password('requirepass|masterauth|rootpw', `(?<=^<gutter>[ \\t]{0,8}|--)\\w{6,11}[ \\t]{1,20}<word>`),
    password(':5432:|:5433:|:6432:|:6543:|:*:', `:(?:\\d{4}|\\*):[\\w*.-]{1,63}:[\\w*.@-]{1,63}:<bare>`),
    password('community ', `(?<=snmp-server |\\br[ow])community (?!public)<bare>`),
    password('password 7|password 0|secret 0|isakmp key', `\\w{6,8} (?:[07]|key) <bare>`),
    password(
      '"result":|"bcrypt_hash":',
      `"\\w{6,11}": ?<quoted>(?:(?<="random_password"[^]{0,1000})|(?=[^]{0,300}"random_password"))`,
    ),
    password(': PSK', ': PSK <quoted>'),
    password('BUNDLE_', `BUNDLE_\\w{1,60}__\\w{1,60}(?:: |=)["']?(?!\\w{1,8}://)(?=[^\\s:]{1,100}:)<bare>`),
    ['token', 'key', '-oauth"|-token"|"bearer"', `[\\w"-]{7,8}: ?\\{[^{}]{0,100}?"[\\w.-]{1,100}": ?<quoted>`],
    ['password-hash', 'key', '$2a$|$2b$|$2y$|$argon2|$apr1$|$1$|$5$|$6$|$y$', `(\\$\\w{1,8}\\$[\\w./+=,$]{20,200})`],
    ['password-hash', 'key', '{SHA}|{SSHA}|pbkdf2_sha|SCRAM-SHA-256$', `([\\w{}-]{5,20}[\\w./+=:$]{24,200})`],
    [
      'private-key',
      'key',
      '"d":|"p":|"q":|"dp":|"dq":|"qi":|"k":',
      `"\\w{1,2}": ?"([\\w-]{22,2000})"(?:(?<="kty"[^{}]{0,4000})|(?=[^{}]{0,4000}"kty"))`,
    ],
    // Too short to be sure of looking random
    ['aws-access-key', 'certain', 'AKIA|ASIA', `\\b(A[KS]IA[A-Z\\d]{16})\\b`],
    // Prose
    [
      'password',
      'certain',
      'pp password|pp Password|APP_PASS',
      `[\\w ]{8,16}(?::| is|=) ?["']?((?:[a-z]{4} ){3}[a-z]{4})(?=["'.]|$)`,
    ],
    password('PIN', `\\bPIN(?:[ -][^\\s\\d]{1,12}){0,4}?(?:[:=：は是] ?| )(\\d{4,12})\\b`),
    [
      'password',
      'chosen',
      'log in|Log in|login|Login|sign in|Sign in',
      `[\\w ]{5,7} (?:[^\\n]{1,40} )?(?:as|with|using) \\x60?[\\w.@+-]{2,60}\\x60? (?:and|with|using) \\x60?<bare>(?<![.,])`,
    ],
    ['password', 'chosen', 'admin and |root and ', `\\w{4,5} and <bare>(?= to (?:log|sign|connect))`],
    [
      'recovery-phrase',
      'password',
      'phrase|mnemonic|Mnemonic',
      `\\w{6,8}[^\\n]{0,20}?[\\s:="']{1,8}((?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){12})?[a-z]{3,8})(?=["'.]|$)`,
    ],
    [
      'password',
      'maybe-password',
      'login|Login|log in|Log in|sign in|Sign in|creds|redentials',
      `[\\w ]{5,10}(?: (?:for|to|on) [\\w .-]{1,30}?)?(?::| with| as| are| is| using) \\x60?[\\w.@-]{2,60}(?: / |[/:](?=[^\\s/]{0,40}[A-Z!@#]))([^\\s"'\\x60\\\\,/]{6,60})(?<!\\.)`,
    ],
  ];
}
