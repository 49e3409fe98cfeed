#!/usr/bin/env node
import { audits } from '../audits/catalog.js';
import { runCli } from '../hosts/cli/run-cli.js';

await runCli(audits, process.argv.slice(2));
