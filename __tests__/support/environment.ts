import { devNull } from 'node:os';

/** This process's environment, less what would tie a child to a real runner, repository, token or proxy. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const foreign = /^(GITHUB_|GH_|RUNNER_|ACTIONS_|INPUT_|GIT_|JEST_|CI$|NO_COLOR$|FORCE_COLOR$|NODE_OPTIONS$)|_proxy$/i;
  // With these set, Node reads every certificate as it starts, which can triple the cost of a short process.
  const certificates = /^NODE_(EXTRA_CA_CERTS|USE_SYSTEM_CA)$/;
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !foreign.test(name) && !certificates.test(name)),
  );
}

/**
 * For the git commands that make fixtures. Nothing waits for the disk, no commit starts a second process, and objects
 * stay in one pack, which is much quicker to write and to delete than a folder for each.
 */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const settings = "'core.fsync=none' 'maintenance.auto=false' 'transfer.unpackLimit=1'";
  return { ...cleanEnvironment(), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_PARAMETERS: settings };
}
