/** What every reading command says in a repository with no sessions. */
export const NO_SESSIONS = [
  'No sessions yet.',
  '',
  '  libra agent enable   record the next ones',
  '  libra agent import   bring in the ones that your agents have kept',
  "  libra agent pull     bring in your teammates'",
].join('\n');
