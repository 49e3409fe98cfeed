import type { GitHub } from '../../../github/client.js';
import { suggestChanges, type Suggestion } from '../../../github/suggestions.js';
import { redactedMessageOf } from '../../../report/findings.js';
import { printableLines } from '../../../report/inert-text.js';
import { renderPhrase } from '../../../report/markdown.js';
import type { Publication } from './publication.js';

/** Offers each finding's fix as a suggested change. */
export async function publishSuggestions(github: GitHub, publication: Publication): Promise<void> {
  const { trigger, inputs, report, links, log } = publication;
  if (!trigger.pullRequest || inputs.comment === 'never') return;
  const suggestions = report.findings.flatMap((finding): Suggestion | [] => {
    const { fix } = finding;
    // Masking a secret or an invisible character would change the code.
    if (!fix || printableLines(fix.text) !== fix.text) return [];
    return { ...fix, path: links.prefix + fix.path, reason: renderPhrase(redactedMessageOf(finding), links) };
  });
  if (suggestions.length === 0) return;
  const posted = await suggestChanges(github, trigger.pullRequest.number, trigger.head, suggestions);
  if (posted > 0) log.info(`Suggested changes: ${posted}.`);
}
