import { isEqual } from 'es-toolkit';
import { z } from 'zod';
import { ignoring, UsageError } from '../../core/errors.js';
import { valueAt } from '../../core/plain-data.js';
import { levels } from '../../report/findings.js';
import { readTexts, type FileTree } from '../../sources/files/file-tree.js';
import { parseYamlFile } from '../../sources/files/yaml-file.js';
import { defaultPrefixes } from '../../project/specs/ids.js';
import {
  advisory,
  evidenceLocation,
  forEachKey,
  location,
  longerIsStricter,
  loosestFirst,
  strictness,
  scope,
  type StrictnessContext,
} from '../../project/strictness.js';
import type { Context } from '../../project/context.js';
import { noCache } from '../../state/cache.js';

const globs = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string()).optional().meta({ description, placeholder: 'GLOB' });

const prefix = z.string().regex(/^[A-Z][A-Z\d]{0,15}$/, 'must be capital letters, such as AC');

const specScope = scope(specsMatching);

export const driftSettings = z.object({
  specs: globs('The Markdown files that define criteria. By default, the usual places for specs.').register(
    strictness,
    specScope,
  ),
  tests: globs('The test files. By default, the usual names of each language.').register(strictness, location),
  junit: globs('JUnit reports. With them, a failing test is an error and a skipped test is no coverage.').register(
    strictness,
    evidenceLocation,
  ),
  staleness: z
    .enum(['wording', 'file'])
    .default('wording')
    .describe("What makes a criterion stale: a change to its own wording, or any change to its spec's file.")
    .register(strictness, advisory),
  prefixes: z
    .array(prefix)
    .min(1)
    .default(defaultPrefixes)
    .describe('The prefixes of criterion ids.')
    .register(strictness, longerIsStricter),
  levels: z
    .record(prefix, z.enum([...levels, 'off']))
    .default({})
    .describe('The level of an orphaned criterion, by prefix. A prefix that is not listed is a warning.')
    .register(strictness, forEachKey(loosestFirst('off', ...levels), 'warning')),
});

export type DriftSettings = z.output<typeof driftSettings>;

function specsMatching(specs: string[] | undefined, { files, section }: StrictnessContext): Promise<string[]> {
  return specsWithCriteria(files, { ...(section as DriftSettings), specs, tests: [] });
}

export async function specsWithCriteria(files: FileTree, settings: DriftSettings): Promise<string[]> {
  // Every command loads these settings, and few need the readers.
  const { SnapshotReader } = await import('./reading/snapshot.js');
  const survey = await new SnapshotReader(settings, noCache).survey(files);
  return [...(survey?.specs ?? [])].flatMap(([path, { criteria }]) => (criteria.length > 0 ? path : []));
}

/** The settings to judge by. A change cannot drop a spec through enterprise-sdd's files either. */
export async function settingsFor({ files, change, caveats }: Context, given: DriftSettings): Promise<DriftSettings> {
  const own = await withSddPatterns(given, files);
  if (!change) return own;
  const base = (await withSddPatterns(given, change.baseFiles).catch(ignoring(UsageError))) ?? own;
  if (isEqual(base.specs, own.specs)) return own;
  const specs = await specScope.choose(base.specs, own.specs, { files, section: given });
  if (specs !== own.specs)
    caveats.note("The change's `spec_patterns` leave out specs that it still has. They were read.");
  return { ...own, specs };
}

const sddConfigPaths = ['.sdd/config', '.specify/config.json'];
const patterns = z.union([z.string().transform((one) => [one]), z.array(z.string())]).nullish();

/** Fills in the patterns that Hindsight's own settings leave open from enterprise-sdd's files. */
export async function withSddPatterns(settings: DriftSettings, files: FileTree): Promise<DriftSettings> {
  let { specs, tests } = settings;
  if (specs && tests) return settings;
  for (const [path, text] of await readTexts(files, sddConfigPaths)) {
    // These files belong to another tool, and may hold anything if they say nothing of drift.
    if (!text.includes('_patterns')) continue;
    const file = parseYamlFile(path, text);
    if (typeof file.data === 'string' && file.data.includes('drift')) {
      throw new UsageError(
        `${path}: its drift settings are not JSON or YAML.`,
        'Write `drift: { spec_patterns: [GLOB] }`.',
      );
    }
    const read = (key: string): string[] | undefined => {
      const { data, error } = patterns.safeParse(
        valueAt(file.data, ['drift', key]) ?? valueAt(file.data, [`drift.${key}`]),
      );
      if (!error) return data?.length ? data : undefined;
      throw new UsageError(
        `${path}:${file.lineOf(['drift', key])}: drift.${key} is not a list of patterns.`,
        'Write it as a list of globs.',
      );
    };
    specs ??= read('spec_patterns');
    tests ??= read('test_patterns');
  }
  return { ...settings, specs, tests };
}
