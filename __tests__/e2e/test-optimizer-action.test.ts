import { measuredFolder, saves } from '../audits/test-optimizer/measurements.js';
import { describeActionCases } from '../support/action-cases.js';
import { runActionInProcess } from '../support/action-in-process.js';
import { workflowDispatchEvent } from '../support/events.js';
import { TempRepo } from '../support/temp-repo.js';

describeActionCases('test-optimizer', {
  reportPath: 'docs/test-readiness/test-speed-plan.md',
  create() {
    const repo = TempRepo.create();
    repo.commit('Measure the suite', measuredFolder([saves('H33-test_poll-a', 22)]));
    return repo;
  },
  async prepare(github) {
    const dispatch = (inputs: Record<string, string>) =>
      runActionInProcess('test-optimizer', {
        github,
        event: workflowDispatchEvent(github),
        inputs: { 'commit-report': 'false', 'check-run': 'false', ...inputs },
      });
    await dispatch({ mode: 'approve', hash: (await dispatch({})).outputs['plan-hash']! });
  },
  worsen: (repo) => repo.commit('Measure again', measuredFolder([saves('H33-test_poll-a', 4)])),
});
