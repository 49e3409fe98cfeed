/* The `result` of the JSON. People script against these names. */
import { uniq } from 'es-toolkit';
import { failureText } from '../../../report/document.js';
import type { RedProof } from '../change/red-verdicts.js';
import type { Judgement } from '../gates/decision.js';
import type { GateFacts } from './gate-report.js';
import { mutantsResult } from './mutant-report.js';

export function resultOf({ judgements, change, approvers }: GateFacts): object {
  return {
    features: judgements.map(featureResult),
    proveRed: change?.proof ? proofResult(change.proof) : null,
    mutants: change?.mutation ? mutantsResult(change.mutation) : [],
    approvers: approvers ?? null,
  };
}

function proofResult({ tests, output, ...proof }: RedProof): object {
  return {
    ...proof,
    tests: tests.map(({ reason = '', failure, ...test }) => ({
      ...test,
      detail: failure ? failureText(reason ? `${reason}: ${failure}` : failure) : reason,
    })),
    output: output && failureText(output),
  };
}

function featureResult({ feature, decision, reached, reviews, assessments, split, rollback }: Judgement): object {
  return {
    id: feature.id,
    decision,
    phase: reached,
    documents: feature.paths,
    reviews: reviews.map(({ phase, passed, rounds, streak, path, line }) => ({
      phase,
      passed,
      rounds,
      streak,
      path,
      line,
    })),
    criteria: assessments.map(({ criterion, diagnosis, evidence, status, acceptedAs, components, traces, tests }) => ({
      id: criterion.id,
      priority: criterion.priority,
      diagnosis,
      evidence,
      status,
      acceptedAs: acceptedAs ?? null,
      path: criterion.path,
      line: criterion.line,
      stories: criterion.stories,
      components: components.map(({ name }) => name),
      tests: tests.map(({ name, path, line, outcome }) => ({ name, path, line, outcome })),
      missing: uniq(traces.flatMap(({ missing }) => missing)),
    })),
    auditFindings: feature.auditFindings.map(({ id, severity, open, description }) => ({
      id,
      severity,
      open,
      description,
    })),
    split: split ?? null,
    rollback: rollback ?? null,
  };
}
