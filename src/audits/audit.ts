import type { z } from 'zod';
import type { AuditName } from '../config/audit-names.js';
import type { Report } from '../report/report.js';
import type { FileTree } from '../sources/files/file-tree.js';
import type { Checkout } from '../sources/git/checkout.js';
import type { Runner } from '../runners/runner.js';
import type { Context } from '../project/context.js';

type SettingName<Settings extends z.ZodObject> = keyof Settings['shape'] & string;

/** One thing that Hindsight can be asked to do: a CLI command, an action's mode, or both. */
export interface Command<Settings extends z.ZodObject = z.ZodObject> {
  /** As typed after `hindsight`, such as `drift` or `optimize plan`. */
  name: string;
  description: string;
  /**
   * Keys are in kebab case, each with a description. A key that the audit's `config` also has is filled from the
   * config file, and a flag or input beats that. `.meta({ placeholder: 'FILE' })` names a flag's value in the help.
   */
  settings: Settings;
  /** The settings that are also flags of the command and inputs of the action. */
  flags: SettingName<Settings>[];
  /** The setting that the command's positional arguments fill. An array takes any number of them. */
  argument?: SettingName<Settings>;
  /** Whether it can judge a change. It then has `--base`, and its context has a `change` where the event is one. */
  judgesChanges?: boolean;
  /** It edits the project's files itself, so `--write` saves no report. */
  editsFiles?: boolean;
  run(context: Context, settings: z.output<Settings>): Promise<Report>;
}

export interface Audit {
  name: AuditName;
  /** The question that it answers, in under 125 characters. */
  description: string;
  /** Its section of the config file. Every key is optional or has a default. */
  config: z.ZodObject;
  commands: Command[];
  /** What the action runs, by its `mode` input. The first is the default; an action with one mode has no such input. */
  modes: Record<string, Command>;
  /** The action's own outputs, with their descriptions. Reports give their values. */
  outputs?: Record<string, string>;
  /** What the suite runs. It throws NothingToAnalyse where the audit does not apply. */
  inSuite(context: Context): Command;
  /** Whether, with this section of the config, the suite runs the project's tests for it. */
  runsTests?(config: Record<string, unknown>): boolean;
  /** For `init`: how to set it up here. It uses the audit's own readers, so it promises only what they will find. */
  setUp?(project: NewProject): Setup | Promise<Setup>;
  /** For `init --feature`: the documents that a feature in this folder starts with, by path. */
  featureTemplates?(folder: string): Record<string, string>;
}

/** A project that may have no config, and no commit yet. */
export interface NewProject {
  root: string;
  files: FileTree;
  checkout: Checkout;
  runner: Runner | undefined;
  /** The command that runs the tests, if the job that judges a change installs what it needs. */
  testCommand: string | undefined;
  /** Gives no paths in place of a UsageError, which becomes a note. */
  unlessUnreadable: (paths: Promise<string[]>) => Promise<string[]>;
}

export interface Setup {
  /** What the audit found, as one line of the report. */
  summary?: string;
  /** For its section of the config: only what it would not find by itself. */
  settings?: object;
  /** Settings that are written as a comment. */
  suggestion?: { advice: string; settings: object };
  /** The activity types of the further events on which the workflow must run. */
  events?: Record<string, string[]>;
  /** Added to the JSON result. */
  result?: object;
}

/** Checks `flags`, `argument` and `run` against the settings. */
export function defineCommand<Settings extends z.ZodObject>(command: Command<Settings>): Command {
  return command as unknown as Command;
}
