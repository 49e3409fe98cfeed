/** Matches each line that `link` wrote. */
export const writtenCitation =
  /^[ \t]*(?:\/\/|#|--|;;|%|') Covers: (?:[^,;\n]*\.(?:md|markdown|mdx|txt|feature) (?:Requirement )?[\w.-]+|.* \(.*\.(?:md|markdown|mdx|txt|feature)\))\n/gm;
