#!/usr/bin/env node
import { version } from '../core/identity.js';

const args = process.argv.slice(2);
// Tools ask for the version to see whether Hindsight is installed, so the answer waits for nothing else to load.
if (args.length === 1 && args[0] === '--version') process.stdout.write(`${version}\n`);
else await (await import('../hosts/cli/run-cli.js')).runCli(args);
