/** A suite of 100 s, in which a saving must exceed 0.9 s. */
export const baseline = {
  pytest_version: '8.3.0',
  noise: { median: 100, mad: 0.3 },
  timings: [{ nodeid: 'tests/test_poll.py::test_wait', phase: 'call', seconds: 22 }],
};

export function saves(id: string, seconds: number, more: object = {}) {
  return { id, runs: 5, median_delta: seconds, clears_noise: seconds > 0, verdict: 'validated', ...more };
}

export function measuredFolder(benchmarks: object[]) {
  return {
    '.pytest-optimizer/baseline.json': JSON.stringify(baseline),
    '.pytest-optimizer/benchmarks.json': JSON.stringify(benchmarks),
  };
}
