import type { Finding } from '../../../../report/findings.js';
import type { Context } from '../../../context.js';
import type { Hotspot } from '../hotspots/score.js';
import type { Memory } from '../memory.js';
import { assess, type Assessment } from './assess.js';
import { annotatedFiles, riskFindings } from './present.js';
import { firstChangedLines, type Subject } from './subject.js';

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
