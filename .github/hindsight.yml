tdd-gate:
  # The worked example is a no-go on purpose, and no feature of this project.
  documents: ['**/*.md', '!examples/**']
  ignore-files: ['dist/**', 'examples/**']
