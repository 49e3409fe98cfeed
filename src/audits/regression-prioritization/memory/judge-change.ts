import type { Finding } from '../../../report/findings.js';
import type { Context } from '../../../project/context.js';
import type { Hotspot } from '../../../regressions/hotspots/score.js';
import type { Memory } from '../../../regressions/memory.js';
import { assess, type Assessment } from '../../../regressions/risk/assess.js';
import { annotatedFiles, riskFindings } from './report/risk.js';
import { firstChangedLines, type Subject } from '../../../regressions/risk/subject.js';

export interface Judgement {
  assessment: Assessment;
  findings: Finding[];
}

export async function judgeChange(
  context: Context,
  memory: Memory,
  hotspots: readonly Hotspot[],
  subject: Subject,
): Promise<Judgement> {
  const assessment = assess(memory, hotspots, subject.files);
  const lines = await firstChangedLines(context, subject, annotatedFiles(assessment));
  return { assessment, findings: riskFindings(assessment, lines) };
}
