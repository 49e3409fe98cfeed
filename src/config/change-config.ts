/* The config by which a change is judged: its own, except where the base's is stricter. */
import { messageOf, UsageError } from '../core/errors.js';
import type { Fields } from '../core/plain-data.js';
import { commitRules } from '../project/commits/rules.js';
import type { StrictnessContext } from '../project/strictness.js';
import type { FailOn, Finding } from '../report/findings.js';
import { parseYamlFile } from '../sources/files/yaml-file.js';
import { compareSettings, mapVersions, type HeldEdit, type Versions } from './compare-settings.js';
import { sectionSchema, topLevelKeys, type ConfigSection } from './config-schema.js';
import { auditConfigOf, commitRulesOf, configOf, type Config, type ConfigFile, type Edits } from './config.js';
import { readConfigValues } from './parse-config.js';

/** For settings that no file affects. */
const noComparison: StrictnessContext = {
  files: { list: () => Promise.resolve([]), read: () => Promise.resolve(new Map()) },
  section: {},
};

/** On a privileged event `trusted` is given. Those values alone count, and the change's file is only reported on. */
export async function configForChange(
  files: Versions<ConfigFile | undefined>,
  sections: readonly ConfigSection[],
  trusted?: Config,
): Promise<Config> {
  const notes = new Set<string>();
  const read = (file: ConfigFile | undefined, fallback: Fields, whose: string): Fields => {
    try {
      return readConfigValues(file, sections);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      notes.add(`The ${whose} config has a mistake, and was not read in full. ${messageOf(error)}`);
      return { ...fallback, ...readConfigValues(file, sections, 'skip-mistakes') };
    }
  };
  // A change must be able to fix a broken config, so only its own mistakes stop the run.
  const base = read(files.base, {}, "base's");
  const own = trusted ? read(files.own, base, "change's") : readConfigValues(files.own, sections);
  const values = { own, base, mergeBase: readConfigValues(files.mergeBase, sections, 'skip-mistakes') };

  const topLevel = mapVersions(values, (fields) => topLevelKeys.parse(fields));
  const { overrides, held } = await compareSettings(topLevelKeys, topLevel, noComparison);
  // Every audit goes by these rules. Their own section reports on them.
  const rules = mapVersions(values, commitRulesOf);
  const stricterRules = (await compareSettings(commitRules, rules, noComparison)).overrides;
  const judging = { ...own, ...overrides };
  const config = trusted ?? { ...configOf(judging), commitRules: { ...rules.own, ...stricterRules } };
  const edits = describeEdits(held, files, config.failOn);
  return {
    ...config,
    edits: { ...edits, notes: [...notes, ...edits.notes] },
    async section(audit, tree) {
      const schema = sectionSchema(sections.find(({ name }) => name === audit));
      const written = mapVersions(values, (fields) => (fields[audit] ?? {}) as Fields);
      // Where no version has a `fail-on` of its own here, the top-level one has been compared already.
      const inherits = Object.values<Fields>({ ...written }).every((section) => !('fail-on' in section));
      const parsed = mapVersions(values, (fields) => ({
        ...schema.parse(fields[audit] ?? {}),
        'fail-on': inherits ? undefined : auditConfigOf(fields, audit).failOn,
      }));
      const compared = await compareSettings(schema, parsed, { files: tree, section: parsed.base });
      const chosen = { ...written.own, 'fail-on': parsed.own['fail-on'], ...compared.overrides };
      const section = trusted
        ? await trusted.section(audit, tree)
        : auditConfigOf({ ...judging, [audit]: chosen }, audit);
      const inSection = compared.held.map((edit) => ({ ...edit, keys: [audit, ...edit.keys] }));
      return { ...section, edits: describeEdits(inSection, files, section.failOn) };
    },
  };
}

function describeEdits(held: readonly HeldEdit[], files: Versions<ConfigFile | undefined>, failOn: FailOn): Edits {
  const loosened = held.filter(({ loosens }) => loosens).map(({ keys }) => loosenedFinding(keys, files));
  return {
    loosened,
    failOn,
    notes: held
      .filter(({ loosens }) => !loosens)
      .map(({ keys }) => `The change sets \`${keys.join('.')}\` in the config, which counts only once it is merged.`),
  };
}

function loosenedFinding(keys: string[], { own, base }: Versions<ConfigFile | undefined>): Finding {
  const how = own ? `in \`${own.path}\`` : `by removing \`${base?.path ?? ''}\``;
  // A monorepo's shared file lies outside the project, and a finding's path must not.
  const place = own && !own.path.startsWith('../') && { path: own.path, line: lineIn(own, keys) };
  return {
    rule: 'check-loosened',
    level: 'warning',
    message: `The change loosens \`${keys.join('.')}\` ${how}. The base's setting still judges it. Undo that, or have a reviewer agree to it.`,
    subject: keys.join('.'),
    ...place,
  };
}

function lineIn({ path, text }: ConfigFile, keys: string[]): number | undefined {
  try {
    return parseYamlFile(path, text).lineOf(keys);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
