import { error, notice, warning } from '@actions/core';
import { shorten } from '../../../core/wording.js';
import {
  createCheckRun,
  latestCheckOrigins,
  maxCheckSummaryBytes,
  type Annotation,
} from '../../../github/check-runs.js';
import type { GitHub } from '../../../github/client.js';
import { plainText } from '../../../report/document.js';
import { gravestFirst, levels, redactedMessageOf } from '../../../report/findings.js';
import { logText, printableLine } from '../../../report/inert-text.js';
import { renderMarkdown } from '../../../report/markdown.js';
import { documentWithNotes } from '../../../report/report.js';
import { isWorseFromOtherJob, originOf } from './origin.js';
import { checkName, type Publication } from './publication.js';

// Ten requests' worth. Nobody reads more, and the report has the rest.
const mostAnnotations = 500;
// The runner shows no more of a step's workflow commands than this, of each level.
const mostCommandsPerLevel = 10;
const longestMessage = 4000;

export async function publishCheck(github: GitHub, publication: Publication): Promise<void> {
  const { report, conclusion, trigger, links, log } = publication;
  const annotations = gravestFirst(report.findings).flatMap((finding): Annotation[] => {
    const { path, line = 1, level, rule } = finding;
    if (path === undefined) return [];
    const text = { title: rule, message: shorten(printableLine(redactedMessageOf(finding)), longestMessage) };
    return [
      {
        path: links.prefix + path,
        start_line: line,
        end_line: line,
        annotation_level: level === 'error' ? 'failure' : level,
        ...text,
      },
    ];
  });
  const surplus = annotations.length - mostAnnotations;
  const notes =
    surplus > 0
      ? [...report.notes, `Only the ${mostAnnotations} gravest findings are annotated, which leaves out ${surplus}.`]
      : report.notes;
  const url = await createCheckRun(github, {
    name: await freeCheckName(github, publication),
    origin: originOf(publication),
    commit: trigger.head,
    conclusion,
    title: shorten(printableLine(plainText(report.document.verdict)), 200),
    summary: renderMarkdown(documentWithNotes({ ...report, notes }), { links, maxBytes: maxCheckSummaryBytes }),
    annotations: annotations.slice(0, mostAnnotations),
  });
  // GitHub may file the check under another workflow, where people do not find it.
  if (url) log.info(`Check run: ${url}`);
}

/** GitHub shows only the latest check run of a name, so one that would hide another job's findings gets its own. */
async function freeCheckName(github: GitHub, publication: Publication): Promise<string> {
  const { runner, trigger, conclusion } = publication;
  const name = checkName(publication);
  if (conclusion === 'failure') return name;
  const own = originOf(publication);
  const others = await latestCheckOrigins(github, trigger.head, name);
  return others.some((other) => isWorseFromOtherJob(other, own)) ? `${name} (${runner.job})` : name;
}

/** Annotations that need no token. */
export function annotateThroughRunner({ report, links }: Publication): void {
  const commands = { error, warning, notice };
  for (const level of levels.toReversed()) {
    for (const finding of report.findings.filter((one) => one.level === level).slice(0, mostCommandsPerLevel)) {
      const { path, line, rule } = finding;
      const file = path === undefined ? undefined : logText(links.prefix + path);
      commands[level](logText(printableLine(redactedMessageOf(finding))), { title: rule, file, startLine: line });
    }
  }
}
