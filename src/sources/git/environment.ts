import { resolve } from 'node:path';
import { isInside } from '../files/containment.js';

/** Git sets these for a hook. They would turn every command on the hook's repository, whichever folder it runs in. */
const repositoryVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

export function withoutRepositoryVariables(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !repositoryVariables.test(name)));
}

/** An environment in which git finds the repository of `directory`. A work tree that is named and holds it is kept. */
export function environmentFor(directory: string, environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { GIT_DIR: gitDirectory, GIT_WORK_TREE: workTree } = environment;
  const named =
    gitDirectory && workTree && isInside(resolve(workTree), resolve(directory))
      ? { GIT_DIR: resolve(gitDirectory), GIT_WORK_TREE: resolve(workTree) }
      : {};
  return { ...withoutRepositoryVariables(environment), ...named };
}

/** Adds a git setting to an environment, after any that it already has. */
export function withGitSetting(environment: NodeJS.ProcessEnv, key: string, value: string): NodeJS.ProcessEnv {
  const index = Number(environment.GIT_CONFIG_COUNT ?? 0) || 0;
  return {
    ...environment,
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: key,
    [`GIT_CONFIG_VALUE_${index}`]: value,
  };
}

export interface Credentials {
  serverUrl: string;
  token: string;
}

/** In the environment, the token shows in no process list and stays in no file. */
export function withCredentials(environment: NodeJS.ProcessEnv, { serverUrl, token }: Credentials): NodeJS.ProcessEnv {
  const encoded = Buffer.from(`x-access-token:${token}`).toString('base64');
  return withGitSetting(environment, `http.${serverUrl}/.extraHeader`, `Authorization: Basic ${encoded}`);
}
