/** This process's environment, less what would tie a child to a real runner, repository, token or proxy. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const foreign = /^(GITHUB_|GH_|RUNNER_|ACTIONS_|INPUT_|GIT_|JEST_|CI$|NO_COLOR$|FORCE_COLOR$|NODE_OPTIONS$)|_proxy$/i;
  // With these set, Node reads every certificate as it starts, which can triple the cost of a short process.
  const certificates = /^NODE_(EXTRA_CA_CERTS|USE_SYSTEM_CA)$/;
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !foreign.test(name) && !certificates.test(name)),
  );
}
