/** A new feature's first documents, by path. `folder` should end in `yymmdd-summary`. */
export function featureTemplates(folder: string): Record<string, string> {
  const name = folder.replace(/^(?:.*\/)?(?:\d{6}-)?/, '').replaceAll('-', ' ');
  const files = {
    'p1-requirements.md': requirements(name),
    'p2-technical-design.md': design(name),
    'p3-test-plan.md': testPlan(name),
    // Not Markdown until they are renamed: a phase 6 document makes the release decision due.
    'review-log-p1-r1.md.template': reviewLog,
    'p6-pre-release.md.template': preRelease(name),
    'p7-audit.md.template': audit(name),
  };
  return Object.fromEntries(Object.entries(files).map(([file, content]) => [`${folder}/${file}`, content]));
}

function requirements(name: string): string {
  return `# Requirements Document: ${name}

## User Stories

| #    | Priority | User Story                   |
| ---- | -------- | ---------------------------- |
| US-1 | Core     | As a …, I want …, so that …  |

## Acceptance Criteria

A priority is Core or Secondary.

| #    | User Story | Priority | Acceptance Criterion    | Edge Cases |
| ---- | ---------- | -------- | ----------------------- | ---------- |
| AC-1 | US-1       | Core     | Given …, when …, then … | …          |
`;
}

function design(name: string): string {
  return `# Technical Design: ${name}

## Component Breakdown

| Component | Priority | Responsibilities | Serves Phase 1 ACs | Files          |
| --------- | -------- | ---------------- | ------------------ | -------------- |
| Example   | Key      | …                | AC-1               | src/example.ts |
`;
}

function testPlan(name: string): string {
  return `# Test Plan: ${name}

## Requirements Coverage Matrix

A test type is Unit, Integration or Manual.

| #   | Acceptance Criterion | Test Type | Test File       | Test Name      | Description |
| --- | -------------------- | --------- | --------------- | -------------- | ----------- |
| 1   | AC-1                 | Unit      | example.test.ts | does the thing | …           |

## Design Coverage Matrix

| #   | Design Element | Test Type | Test File       | Test Name      | Description |
| --- | -------------- | --------- | --------------- | -------------- | ----------- |
| 1   | Example        | Unit      | example.test.ts | does the thing | …           |
`;
}

const reviewLog = `# Ralph Loop Review Log: Phase 1

Copy this file to \`review-log-p{N}-r{round}.md\` for each round of phases 1 to 5, and fill in the counts.

### Round 1

- C: ? | H: ? | M: ? | P: ? | L: ? | I: ?

| Item | Decision | Rationale | Action |
| ---- | -------- | --------- | ------ |
`;

function preRelease(name: string): string {
  return `# Pre-Release Testing: ${name}

Drop \`.template\` from this file's name when the feature is ready for its release decision.
A result is PASS, FAIL or N/A. A failure needs its root cause, and its layer: requirement, design, test, code or config.

| Sub-phase                      | Result | Root Cause | Layer |
| ------------------------------ | ------ | ---------- | ----- |
| 0 Unit tests                   |        |            |       |
| 1 Integration                  |        |            |       |
| 1.5 Soak                       |        |            |       |
| 1.6 Contracts                  |        |            |       |
| 2 Config, lint, build and docs |        |            |       |
| 3 Manual exploration           |        |            |       |

## Manual checks

| AC  | Result | Notes |
| --- | ------ | ----- |
`;
}

function audit(name: string): string {
  return `# System Quality Audit: ${name}

Drop \`.template\` from this file's name when the audit is done.
A severity is C, H, M, P or L. A C or H blocks the release until its status is Fixed.

| ID  | Severity | Status | Description |
| --- | -------- | ------ | ----------- |
`;
}
