import { resolve } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../core/errors.js';
import { secondsPerDay } from '../../../core/time.js';
import { enumerateAsCode, isoDay, likelyMeant } from '../../../core/wording.js';
import type { Context } from '../../../project/context.js';
import { code, status } from '../../../report/document.js';
import { loadBuilds } from '../../../results/history.js';
import { covers, quarantineSettings, testOf, type QuarantineEntry } from '../../../results/quarantine.js';
import { projectPath } from '../../../sources/files/containment.js';
import { editText } from '../../../sources/files/edit-text.js';
import { listPaths } from '../../../sources/files/file-tree.js';
import { writeNamedFile } from '../../../sources/files/named-files.js';
import { setYamlValue } from '../../../sources/files/yaml-edit.js';
import { defineCommand } from '../../audit.js';
import { auditName } from '../settings.js';
import { caseLabel, reportOf } from '../wording.js';
import { openFlakeHistory } from './survey.js';

export const quarantineCommand = defineCommand({
  name: 'quarantine',
  description: 'Add a test case to the config, so that its failures fail nothing until a date.',
  settings: z.object({
    ...quarantineSettings,
    test: z.string().min(1).describe("The test file's path, or the id of a test that has no file."),
    name: z.string().trim().min(1).optional().describe("The case's name. Without it, every case of the test."),
    reason: z
      .string()
      .trim()
      .min(1)
      .meta({ placeholder: 'TEXT', description: 'Say why, such as with the address of an issue.' }),
    days: z.int().min(1).max(365).default(30).describe('How many days from today it lasts.'),
  }),
  flags: ['name', 'reason', 'days'],
  argument: 'test',
  editsFiles: true,
  async run(context, { quarantine, test, name, reason, days }) {
    const config = await context.configFile?.();
    if (!config) throw new UsageError('There is no work tree with a config file to edit.', 'Run it in a checkout.');
    const entry: QuarantineEntry = {
      ...(await identify(context, test, name)),
      reason: reason.replace(/\s+/g, ' '),
      until: isoDay(context.run.startedAt + days * secondsPerDay),
    };
    const index = quarantine.findIndex((other) => testOf(other) === entry.test && other.name === entry.name);
    const edits: [(string | number)[], unknown][] =
      index < 0
        ? [[[quarantine.length], entry]]
        : [
            [[index, 'reason'], entry.reason],
            [[index, 'until'], entry.until],
          ];
    const byHand = `Put this under \`${auditName}.quarantine\` by hand: ${JSON.stringify(entry)}`;
    const edited = editText(config.bytes, Object.values(entry), (text) =>
      edits.reduce((before, [keys, value]) => {
        const after = setYamlValue(before, [auditName, 'quarantine', ...keys], value);
        if (after !== undefined) return after;
        throw new UsageError(`${config.path} was left alone: an anchor, an alias or its layout is in the way.`, byHand);
      }, text),
    );
    if (!edited)
      throw new UsageError(
        `${config.path} is neither UTF-8 nor UTF-16, and the entry is not ASCII.`,
        'Save it as UTF-8.',
      );
    writeNamedFile(context.root, resolve(context.root, config.path), edited);

    const document = {
      title: 'Quarantine',
      verdict: [status('good', index < 0 ? 'Quarantined' : 'Renewed'), ` ${caseLabel(entry)} until ${entry.until}.`],
      nextStep: ['Commit ', code(config.path), '. The entry counts for other changes once it is merged.'],
      blocks: [],
    };
    return reportOf(document, { file: config.path, ...entry });
  },
});

/** An entry that matches nothing would silently excuse nothing, so both names are checked against what is known. */
async function identify(
  context: Context,
  typed: string,
  name: string | undefined,
): Promise<{ test: string; name?: string }> {
  const history = await openFlakeHistory(context, await loadBuilds(context));
  const test = history.exists(typed) ? typed : projectPath(context.root, typed);
  if (!history.exists(test)) {
    const meant = likelyMeant(test, await listPaths(context.files));
    throw new UsageError(
      `${typed} is neither a file of the project nor a recorded test.`,
      meant === undefined
        ? "Give its path from the project's root, as `hindsight flaky` shows it."
        : `Did you mean "${meant}"?`,
    );
  }
  if (name === undefined) return { test };
  const known = history.failedNames(test);
  if (known.some((other) => covers({ test, name }, { test, name: other }))) return { test, name };
  const longer = known.filter((other) => other.endsWith(` ${name}`));
  if (longer.length > 1) {
    throw new UsageError(
      `Several cases of ${test} end in "${name}": ${enumerateAsCode(longer, 5)}.`,
      'Give the whole name.',
    );
  }
  if (longer.length === 0) {
    const others = known.length > 0 ? ` These have failed: ${enumerateAsCode(known, 5)}.` : '';
    context.caveats.note(
      `No failure of that case is stored. Check that its name is spelt as the reports spell it.${others}`,
    );
  }
  return { test, name: longer[0] ?? name };
}
