import { shorten } from '../../core/wording.js';

export interface FailedCommand {
  command: string;
  directory: string;
  /** Such as "exited with 128". */
  ending: string;
  stderr: string;
  /** What `git --version` printed. */
  version: string;
}

/** The first release that takes settings from the environment, which is where the token travels. */
const oldestGit = { major: 2, minor: 31 };

const remedies: [RegExp, string][] = [
  [
    /dubious ownership|unsafe repository/,
    'If you trust the repository, add it to `safe.directory` in your git config.',
  ],
  [
    /could not read Username|Authentication failed|promisor remote|unable to access/,
    'Git could not fetch from the remote. Check the network and the credentials, or clone without `--filter`.',
  ],
  [
    /corrupt|(bad|invalid) (tree |commit )?object|(unable to|could not|cannot) (read|parse)|traverse|missing|is empty/i,
    'Check the clone with `git fsck`, or clone it again.',
  ],
];

export function explainFailure({ command, directory, ending, stderr, version }: FailedCommand): {
  problem: string;
  remedy: string;
} {
  const said = shorten(stderr.trim().replace(/\s+/g, ' '), 400).replace(/\.$/, '');
  const [release = '', major, minor] = /(\d+)\.(\d+)\S*/.exec(version) ?? [];
  const isTooOld = (Number(major) - oldestGit.major || Number(minor) - oldestGit.minor) < 0;
  return {
    problem: `\`git ${command}\` ${ending} in ${directory}${said && `: ${said}`}.`,
    remedy: isTooOld
      ? `This is git ${release}. Upgrade to ${oldestGit.major}.${oldestGit.minor} or later.`
      : (remedies.find(([cause]) => cause.test(stderr))?.[1] ?? 'Fix what git reports, and run it again.'),
  };
}
