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
import { baseInput, testResultInput } from '../src/hosts/action/inputs.js';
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
      tables(action),
    ].join('\n\n'),
  );
}

const suiteInputs = withDefaults([...fieldsOf(suiteSettings), ...fieldsOf(baseInput), ...fieldsOf(testResultInput)]);
files.set('action.yml', actionFile(metadata('Hindsight CI', suiteDescription, 'dist/suite/index.js', {}, suiteInputs)));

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

function tables({ inputs, outputs }: ActionMetadata): string {
  const table = (header: string[], rows: string[][]): string =>
    rows.length === 0
      ? ''
      : markdownTable([header, ...rows.map((row) => row.map((cell) => cell.replaceAll('|', '\\|')))]);
  return [
    table(
      ['Input', 'Meaning'],
      Object.entries(inputs).map(([name, input]) => [
        `\`${name}\``,
        input.description + (input.default ? ` Default: \`${input.default}\`.` : ''),
      ]),
    ),
    table(
      ['Output', 'Meaning'],
      Object.entries(outputs).map(([name, { description }]) => [`\`${name}\``, description]),
    ),
  ].join('\n\n');
}

function withoutPlaceholders(key: string, value: unknown): unknown {
  return key === 'placeholder' ? undefined : value;
}
