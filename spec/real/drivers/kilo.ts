import { launch as launchOpenCode } from './opencode.ts';

export { respond } from './opencode.ts';

export function launch(job, url) {
  const { args, env } = launchOpenCode(job, url, 'KILO');
  return { command: '../@kilocode/cli-linux-x64/bin/kilo', args, env: { ...env, KILO_TELEMETRY_LEVEL: 'off' } };
}
