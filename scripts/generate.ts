// Writes the files that follow from the audits' definitions. With --check, fails if any is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { markdownTable } from 'markdown-table';
import { format, resolveConfig } from 'prettier';
import { stringify } from 'yaml';
import { loadAudits } from '../src/audits/catalog.js';
import { configSchema } from '../src/config/config-schema.js';
import { describeSchema } from '../src/config/explain-issue.js';
import { fieldsOf } from '../src/config/settings.js';
import { baseInput, sharedInputs } from '../src/hosts/action/inputs.js';
import { sharedOutputs } from '../src/hosts/action/publish/job-files.js';
import { suiteDescription, suiteSettings } from '../src/hosts/suite.js';
import { auditMetadata, metadata, withDefaults, type ActionMetadata } from './action-metadata.js';

const audits = await loadAudits();

const notice = 'Written by `npm run generate`.';
const files = new Map<string, string>();

files.set(
  'hindsight.schema.json',
  JSON.stringify({ title: 'Hindsight configuration', ...describeSchema(configSchema(audits)) }, withoutPlaceholders),
);

for (const audit of audits) {
  const action = auditMetadata(audit);
  files.set(`actions/${audit.name}/action.yml`, actionFile(action));
  files.set(
    `actions/${audit.name}/README.md`,
    [
      `<!-- ${notice} -->`,
      `# ${audit.name}`,
      `${audit.description} See [the manual](../../docs/${audit.name}.md).`,
      'Besides [those of every action](../../docs/actions.md#inputs-and-outputs), it has:',
      tables(action, (name) => !(name in sharedInputs.shape || name in sharedOutputs)),
    ].join('\n\n'),
  );
}

const suiteInputs = withDefaults([...fieldsOf(suiteSettings), ...fieldsOf(baseInput)]);
files.set('action.yml', actionFile(metadata('Hindsight CI', suiteDescription, 'dist/suite/index.js', {}, suiteInputs)));

fillSection('docs/actions.md', tables(metadata('', '', '', {}, {})));

const stale: string[] = [];
for (const [path, text] of files) {
  const formatted = await format(text, { ...(await resolveConfig(path)), filepath: path });
  if (existsSync(path) && readFileSync(path, 'utf8') === formatted) continue;
  stale.push(path);
  if (process.argv.includes('--check')) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, formatted);
}
if (process.argv.includes('--check') && stale.length > 0) {
  console.error(`Out of date: ${stale.join(', ')}. Run \`npm run generate\` and commit the result.`);
  process.exitCode = 1;
}

function actionFile(action: ActionMetadata): string {
  return `# ${notice}\n${stringify(action, { lineWidth: 120 })}`;
}

function tables({ inputs, outputs }: ActionMetadata, include: (name: string) => boolean = () => true): string {
  const table = (header: string[], rows: string[][]): string =>
    rows.length === 0
      ? ''
      : markdownTable([header, ...rows.map((row) => row.map((cell) => cell.replaceAll('|', '\\|')))]);
  const shown = <Value>(entries: Record<string, Value>): [string, Value][] =>
    Object.entries(entries).filter(([name]) => include(name));
  return [
    table(
      ['Input', 'Meaning'],
      shown(inputs).map(([name, input]) => [
        `\`${name}\``,
        input.description + (input.default ? ` Default: \`${input.default}\`.` : ''),
      ]),
    ),
    table(
      ['Output', 'Meaning'],
      shown(outputs).map(([name, { description }]) => [`\`${name}\``, description]),
    ),
  ].join('\n\n');
}

/** Replaces what lies between the two markers of a page that people write. */
function fillSection(path: string, content: string): void {
  const section = /(<!-- generated:start -->)[^]*(<!-- generated:end -->)/;
  files.set(
    path,
    readFileSync(path, 'utf8').replace(section, (_, start, end) => `${start}\n\n${content}\n\n${end}`),
  );
}

function withoutPlaceholders(key: string, value: unknown): unknown {
  return key === 'placeholder' ? undefined : value;
}
