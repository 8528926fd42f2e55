/** Pieces that, repeated, come close to a rule again and again, or make one long run of a class of characters. */
export const WORST_PIECES = [
  ...['a', 'A', '7', ' ', '\n', '\t', '-', '.', '/', ':', '=', '"', "'", '\\', '*', '$', '%', '<', '(', '|', ',', '→'],
  ...['aZ3', 'q7-', 'q7.', 'x9_', 'x9/', 'q7:', '\\n', '\\"', '\\\\"', '%3D', '&amp;', '\x1b[', '\x1b[0m', 'Zm9v'],
  ...['key', 'key=', 'key="', 'key ', 'key,', 'key,a\n', 'token:', 'token: \n', 'password ', 'password=$', 'pwd="\\'],
  ...[
    'password is ',
    '<password>',
    'secret=“',
    'pwd=q7z1x9 ',
    'token q7Zk9xW2 ',
    'token=q7.',
    'pwd=(',
    'pwd=a.',
    'key=z9q',
  ],
  ...['://', '://a:', '://a:@', 'curl ', 'curl -u ', 'mysql ', '-u a', '--stdin', 'login ', '/hook/', '"d":"', '$1$'],
  ...['eyJq7x9z2k4w.', 'eyJq7-', 'sk-', 'sk-q7', '.sk-xxxxxxxxq7z9k2', 'AKIA', 'EAAq7.', 'Cookie: a=', 'a=b; cookie '],
  ...[
    'BEGIN PRIVATE KEY',
    'END PRIVATE KEY',
    'BEGIN PRIVATE KEY q7z9k2x4w8\n',
    'MIIq7zIBAAKq7z9k2x4w8q7z9k2x4w8q7z9k2x4w8 ',
  ],
  ...['insert (a) values (', "insert (a) values ('", 'kind: Secret\ndata:\n', '"kind":"Secret","data":{', '.env:1:'],
  ...['.env:1:A=b\n', '.env', 'diff --git a b/', '[REDACTED:a]', '[REDACTED:', '<<a\n', 'cat ', 'data:image/a;base64,'],
];
