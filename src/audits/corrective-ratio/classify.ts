import { z } from 'zod';
import { messageOf, UsageError } from '../../core/errors.js';
import { count, shorten } from '../../core/wording.js';
import { createClassifier } from '../../project/commits/classifier.js';
import { commitRules } from '../../project/commits/rules.js';
import type { Context } from '../../project/context.js';
import { numeric, status, table } from '../../report/document.js';
import type { Report } from '../../report/report.js';
import { parseJsonLines } from '../../sources/files/json-lines.js';
import { readNamedFile } from '../../sources/files/named-files.js';
import { decodeText } from '../../sources/files/text.js';
import { subjectOf } from '../../sources/history/commits.js';
import { defineCommand } from '../audit.js';

const settings = commitRules.extend({
  file: z
    .string()
    .optional()
    .meta({ description: 'JSON Lines with a `message` field. Without it, standard input.', placeholder: 'FILE' }),
});

const record = z.object({ message: z.string() });

export const classifyCommand = defineCommand({
  name: 'classify',
  description: 'Tell for each commit message whether it is corrective, and why.',
  settings,
  flags: ['classifier'],
  argument: 'file',
  run,
});

async function run(context: Context, options: z.output<typeof settings>): Promise<Report> {
  const file = options.file === '-' ? undefined : options.file;
  const messages = parseMessages(
    file === undefined ? decodeText(await context.readInput()) : readNamedFile(file, decodeText),
    file ?? 'standard input',
  );
  const classify = createClassifier(options);
  const verdicts = messages.map((message) => classify(message));
  const rows = verdicts.map(({ corrective, reason }, index) => [
    String(index + 1),
    corrective ? status('caution', 'yes') : 'no',
    shorten(subjectOf(messages[index] ?? ''), 60),
    reason,
  ]);
  return {
    audit: 'corrective-ratio',
    document: {
      title: 'Corrective commits',
      verdict: `Corrective: ${verdicts.filter(({ corrective }) => corrective).length} of ${count(messages.length, 'message')}.`,
      blocks: [table([numeric('Message'), 'Corrective', 'Subject', 'Reason'], rows)],
    },
    findings: [],
    notes: [],
    result: { messages: verdicts },
  };
}

function parseMessages(text: string, source: string): string[] {
  const remedy = 'Write one object on each line, such as {"message": "fix: round the total"}.';
  const messages = parseJsonLines(text, record, (line, cause) => {
    const problem =
      cause instanceof z.ZodError ? 'has no `message` that is a string' : `is not JSON (${messageOf(cause)})`;
    return new UsageError(`Line ${line} of ${source} ${problem}.`, remedy);
  }).map(({ data }) => data.message);
  if (messages.length === 0) throw new UsageError(`There are no messages in ${source}.`, remedy);
  return messages;
}
