import { z } from 'zod';
import type { Audit, Command } from '../../audits/audit.js';
import { runAudit } from '../run-audit.js';
import { readInputs, typedInputs } from './inputs.js';
import { runStep } from './run-step.js';

/** The whole of one audit's action. */
export function runAction(audit: Audit): Promise<void> {
  return runStep(() => {
    const modes = Object.keys(audit.modes);
    const { mode } = readInputs(modeInput(audit));
    const command = audit.modes[mode] as Command;
    return {
      audits: [audit],
      identity: modes.length > 1 ? [audit.name, mode] : [audit.name],
      typed: typedInputs(inputsOf(command)),
      judgesChanges: command.judgesChanges ?? false,
      execute: (context, request) => runAudit(audit, command, context, request),
    };
  });
}

export function modeInput({ modes }: Audit): z.ZodObject<{ mode: z.ZodType<string> }> {
  const names = Object.keys(modes);
  const description = Object.entries(modes).map(
    ([name, command]) => `\`${name}\`: ${command.description.replace(/\.$/, '')}.`,
  );
  return z.object({
    mode: z
      .enum(names)
      .default(names[0] ?? '')
      .describe(description.join(' ')),
  });
}

export function inputsOf({ flags, argument }: Command): string[] {
  return argument === undefined ? flags : [...flags, argument];
}
