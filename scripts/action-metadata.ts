import type { Audit } from '../src/audits/audit.js';
import { fieldsOf, type Field } from '../src/config/settings.js';
import { groupBy } from '../src/core/collections.js';
import { baseInput, sharedInputs } from '../src/hosts/action/inputs.js';
import { sharedOutputs } from '../src/hosts/action/publish/job-files.js';
import { inputsOf, modeInput } from '../src/hosts/action/run-action.js';

export interface ActionMetadata {
  name: string;
  description: string;
  branding: { icon: string; color: string };
  inputs: Record<string, { description: string; default?: string }>;
  outputs: Record<string, { description: string }>;
  runs: { using: string; main: string };
}

type Inputs = ActionMetadata['inputs'];

const expressionDefaults: Record<string, string> = {
  token: '${{ github.token }}',
  'matrix-leg': '${{ toJSON(matrix) }}',
};

export function auditMetadata(audit: Audit): ActionMetadata {
  const modes = Object.entries(audit.modes);
  const uses = modes.flatMap(([mode, command]) =>
    fieldsOf(command.settings, inputsOf(command)).map((field) => ({ mode, field })),
  );
  const own = [...groupBy(uses, ({ field }) => field.name)].map(([name, group]) => {
    const where = group.length < modes.length ? ` In ${group.map(({ mode }) => `\`${mode}\``).join(', ')}.` : '';
    // A default in action.yml would always beat the config file, so the description states it.
    return [name, { description: describe(group[0]!.field, true) + where }];
  });
  return metadata(`Hindsight ${audit.name}`, audit.description, `../../dist/${audit.name}/index.js`, audit.outputs, {
    ...(modes.length > 1 &&
      withDefaults(fieldsOf(modeInput(audit)).map((field) => ({ ...field, choices: undefined })))),
    ...Object.fromEntries(own),
    ...(modes.some(([, command]) => command.judgesChanges) && withDefaults(fieldsOf(baseInput))),
  });
}

export function metadata(
  name: string,
  description: string,
  main: string,
  outputs: Audit['outputs'],
  inputs: Inputs,
): ActionMetadata {
  const described = Object.entries({ ...outputs, ...sharedOutputs }).map(([output, text]) => [
    output,
    { description: text },
  ]);
  return {
    name,
    description,
    branding: { icon: 'rewind', color: 'purple' },
    inputs: { ...inputs, ...withDefaults(fieldsOf(sharedInputs)) },
    outputs: Object.fromEntries(described),
    runs: { using: 'node24', main },
  };
}

export function withDefaults(fields: Field[]): Inputs {
  return Object.fromEntries(
    fields.map((field) => {
      const usual = expressionDefaults[field.name] ?? String(field.default ?? '');
      return [field.name, { description: describe(field, false), ...(usual && { default: usual }) }];
    }),
  );
}

function describe({ description, choices, kind, default: usual }: Field, stateDefault: boolean): string {
  return [
    description.replace(/(?<![.?])$/, '.'),
    choices && `One of ${choices.map((choice) => `\`${choice}\``).join(', ')}.`,
    kind === 'list' && 'One on each line.',
    stateDefault && usual !== undefined && String(usual) !== '' && `Default: \`${String(usual)}\`.`,
  ]
    .filter(Boolean)
    .join(' ');
}
