// Follows order.js in one file, with the project's own config and workspace file.
/* global ordered, dealt, own, workspace */
class Sequencer {
  constructor(vitest) {
    this.vitest = vitest;
  }
  async sort(files) {
    return ordered(files, (file) => file.moduleId ?? file[1]);
  }
  async shard(files) {
    const { index, count } = this.vitest.config.shard;
    return dealt(files, (file) => file.moduleId ?? file[1], index, count);
  }
}

export default async (environment) => {
  const config = await (typeof own === 'function' ? own(environment) : own);
  const sequence = { ...config.test?.sequence, sequencer: Sequencer };
  return { ...config, test: { ...(workspace && { workspace }), ...config.test, sequence } };
};
