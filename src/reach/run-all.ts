import { globMatcher } from '../sources/files/globs.js';

/** Lockfiles, and build and test configuration: a change to one can break any test. */
const affectsEverything = [
  '{package,package-lock,npm-shrinkwrap,deno,composer,nx,turbo,packages.lock}.json',
  '{pnpm-lock,pnpm-workspace,pubspec}.yaml',
  '*.{lock,lockb,lockfile}',
  '{tsconfig,jsconfig}*.json',
  '{jest,vitest,vite,babel,webpack,rollup,playwright,cypress,karma,ava}.{config,conf,setup,workspace,preset}*',
  '{.babelrc,.swcrc,.mocharc,.npmrc,.yarnrc,.nvmrc,.node-version,.python-version,.tool-versions,.rspec}*',
  'setupTests.*',
  '{pyproject.toml,setup.py,setup.cfg,tox.ini,pytest.ini,pytest.toml,conftest.py,noxfile.py,Pipfile}',
  '{requirements,constraints}*.{txt,in}',
  'requirements/*.{txt,in}',
  'go.{mod,sum,work,work.sum}',
  '{pom.xml,testng.xml,*.gradle,*.gradle.kts,gradle.properties,gradle-wrapper.properties,libs.versions.toml,*.sbt}',
  '{Cargo.toml,rust-toolchain*,Gemfile,*.gemspec,spec_helper.rb,rails_helper.rb,phpunit.xml*,mix.exs}',
  '*.{csproj,fsproj,sln,props,targets,cmake,bazel,bzl}',
  '{Makefile,CMakeLists.txt,meson.build,BUILD,WORKSPACE,Dockerfile*,docker-compose*.{yml,yaml}}',
  '.github/workflows/*',
].map((pattern) => `**/${pattern}`);

/** `extra` holds the user's own patterns, where a leading `!` takes one of the above out. */
export function runAllMatcher(extra: readonly string[]): (path: string) => boolean {
  return globMatcher([...affectsEverything, ...extra]);
}
