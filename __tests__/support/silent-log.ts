export const silentLog = { info() {}, warn() {}, progress() {} };
