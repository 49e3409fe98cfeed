// The build of Bottleneck that Octokit's plugins use, so that the bundles hold only one.
declare module 'bottleneck/light.js' {
  export { default } from 'bottleneck';
}
