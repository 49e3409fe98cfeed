import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { loadAudits } from '../../../audits/catalog.js';
import { defaultConfigPath } from '../../../config/config.js';
import { resolveSettings, type TypedValues } from '../../../config/settings.js';
import { codeOf, HistoryUnavailable, UsageError } from '../../../core/errors.js';
import { isoDay } from '../../../core/wording.js';
import type { Report } from '../../../report/report.js';
import { projectPath, writeProjectFile } from '../../../sources/files/containment.js';
import { readBytes, type FileTree } from '../../../sources/files/file-tree.js';
import { workTree } from '../../../sources/files/work-tree.js';
import { findCheckout, type Checkout } from '../../../sources/git/checkout.js';
import { findConfig } from '../../find-config.js';
import { projectFolder, type ProjectOptions } from '../open-project.js';
import type { CommandSignature } from '../program.js';
import { usesSuite } from './address.js';
import { featureReport, setUpReport, type Written } from './init-report.js';
import { surveyProject } from './survey.js';
import { configText, testStepsText, workflowText, type ProjectLocation } from './templates.js';

const settings = z.object({
  feature: z.string().optional().meta({
    placeholder: 'NAME',
    description: "Write a new feature's documents for tdd-gate instead, in docs/{yymmdd}-{name}/.",
  }),
});

export const initCommand: CommandSignature = {
  name: 'init',
  description: 'Write a workflow and a config that fit this repository. It overwrites nothing.',
  settings,
  flags: ['feature'],
};

/** It parses no config and needs no history, so that it works where nothing else does yet. */
export async function initialise(place: ProjectOptions, typed: TypedValues): Promise<Report> {
  const { feature } = resolveSettings(settings, { file: {}, typed, nameOf: (name) => `--${name}` });
  const root = projectFolder(place);
  const checkout = await findCheckout(root);
  if (checkout instanceof HistoryUnavailable) throw checkout;
  if (checkout.bare)
    throw new UsageError(`${root} is a bare repository, with no work tree to write to.`, 'Run `init` in a clone.');
  const files = workTree(root, checkout);
  if (feature !== undefined) {
    const folder = await featureFolder(feature, files);
    const templates = (await loadAudits()).flatMap((audit) => Object.entries(audit.featureTemplates?.(folder) ?? {}));
    return featureReport(writeNew(checkout, Object.fromEntries(templates)));
  }

  const { prefix } = checkout;
  const survey = await surveyProject(root, files, checkout, (workflows) => workflowPath(workflows, checkout.prefix));
  const named = place.config === undefined ? undefined : projectPath(root, place.config);
  const location: ProjectLocation = { 'working-directory': prefix.slice(0, -1) || undefined, config: named };
  // A new config would hide one that is spelt .yaml, or that a monorepo shares.
  const existing = await findConfig(undefined, prefix, (path) => readBytes(files, path));
  const written = writeNew(checkout, {
    [posix.relative(`/${prefix}`, `/${survey.workflowPath}`)]: workflowText(survey, location),
    [named ?? existing?.path ?? defaultConfigPath]: configText(survey),
  });
  return setUpReport(written, survey, survey.testJob && testStepsText(survey.testJob, location));
}

/** From the repository's root, the only place where GitHub looks. A workflow that runs the suite here already counts. */
function workflowPath(workflows: ReadonlyMap<string, string>, prefix: string): string {
  const folder = prefix.slice(0, -1);
  for (const [path, text] of workflows) {
    const folders = [...text.matchAll(/working-directory: ['"]?([^'"\r\n]*)/g)].map(([, named = '']) =>
      posix.join('/', named.trim(), '/').slice(1),
    );
    if (usesSuite(text) && (folders.length === 0 ? prefix === '' : folders.includes(prefix))) return path;
  }
  return `.github/workflows/${slugOf(`hindsight ${folder}`)}.yml`;
}

/** A feature that was started on an earlier day keeps its folder. */
async function featureFolder(name: string, files: FileTree): Promise<string> {
  const slug = slugOf(name);
  if (slug === '') throw new UsageError('--feature has no letter or digit.', 'Give a name such as `cart-totals`.');
  const folders = (await files.list()).map(({ path }) => posix.dirname(path));
  const isDated = /^\d{6}-/;
  const earlier = folders.find((folder) => {
    const id = posix.basename(folder);
    return isDated.test(id) && [id, id.replace(isDated, '')].includes(slug);
  });
  const today = isoDay(Date.now() / 1000)
    .replaceAll('-', '')
    .slice(2);
  return earlier ?? `docs/${isDated.test(slug) ? slug : `${today}-${slug}`}`;
}

function slugOf(name: string): string {
  return (name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
}

/** Paths are relative to the project. */
function writeNew({ git, prefix }: Checkout, contents: Record<string, string>): Written {
  const written: Written = { files: [], kept: [] };
  for (const [path, content] of Object.entries(contents)) {
    const inRepository = posix.join(prefix, path);
    if (isTaken(git.directory, inRepository)) written.kept.push(path);
    else {
      writeProjectFile(git.directory, inRepository, content);
      written.files.push(path);
    }
  }
  return written;
}

/** A link that leads nowhere takes its name too. */
function isTaken(root: string, path: string): boolean {
  try {
    lstatSync(join(root, path));
    return true;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw new UsageError(
      `${path} cannot be written (${codeOf(error) ?? 'unknown cause'}).`,
      'Check that its folders are folders, and their permissions.',
    );
  }
}
