export const id=7651;export const ids=[7651];export const modules={44304:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,
{initCommand:()=>initCommand,initialise:()=>initialise});var external_node_fs_=__webpack_require__(73024);var external_node_path_=__webpack_require__(76760);var schemas=__webpack_require__(2503);var catalog=__webpack_require__(
45484);var config=__webpack_require__(64447);var settings=__webpack_require__(80624);var errors=__webpack_require__(39429);var wording=__webpack_require__(77852);var containment=__webpack_require__(15071);
var file_tree=__webpack_require__(46934);var work_tree=__webpack_require__(89971);var git_checkout=__webpack_require__(80318);var find_config=__webpack_require__(40534);var open_project=__webpack_require__(
27931);var identity=__webpack_require__(82260);;const repository="hindsight-ci/hindsight";function actionAddress(audit){return`${repository}${audit?`/actions/${audit}`:""}@v${parseInt(identity.rE)}`}function pageAddress(path){
return`https://github.com/${repository}/blob/v${parseInt(identity.rE)}/${path}`}function usesSuite(workflow2){return workflow2.includes(`${repository}@`)}var report_document=__webpack_require__(59060);
;function setUpReport(written,survey,testSteps){const{defaultBranch,testFiles,runner,testJob,setups,notes}=survey;const facts=[["Default branch: ",(0,report_document.aY)(defaultBranch)],`Tests: ${testFiles===
0?"none":`${(0,wording.U9)(testFiles,"file")}${runner?`, run by ${runner.name}`:""}`}`,...setups.flatMap(({summary})=>summary??[])];const blocks=[(0,report_document.R_)("What was found"),(0,report_document.
p_)(facts),(0,report_document.R_)("What the workflow does"),(0,report_document.p_)(["It comments on a pull request only if there is a warning or an error, such as a failed or flaky test.",["It commits\
 its reports to `docs/test-readiness/` on ",(0,report_document.aY)(defaultBranch)," when a verdict changes. If that branch is protected, give the `repository` job `commit-report: false`."],"It keeps r\
ecords of regressions on a small branch of its own, `hindsight/state`."]),...testFiles===0?[]:[(0,report_document.R_)("The tests"),...testAdvice(survey,written,testSteps)]];const report=reportOn(written,
"Run `hindsight` to see what it will say, then commit and push.",blocks);const ofAudits=Object.fromEntries(setups.flatMap(({result={}})=>Object.entries(result)));const found={defaultBranch,runner:runner?.
name??null,...ofAudits,testCommand:testJob?.command??null,testSteps:testSteps??null};return{...report,notes,result:{...written,...found}}}function testAdvice({testJob:job2,workflowPath:workflowPath2},{
files},testSteps){const manual=(0,report_document.aY)(pageAddress("docs/running-tests.md"));if(!job2||testSteps===void 0){return[(0,report_document.FY)(["No command was found that Hindsight can run th\
e tests with. To give one, see ",manual])]}if(!files.some(path=>path.includes(".github/workflows/"))){return[(0,report_document.FY)(["This can replace the step that runs your tests. See ",manual]),{kind:"\
listing",language:"yaml",text:testSteps.trimEnd()},(0,report_document.FY)(`Or delete \`${workflowPath2}\` and run \`hindsight init\` again, to get a workflow that runs them.`)]}const leftOut=job2.packages?.
leftOut??[];const source=job2.origin===void 0?[". None of your workflows runs them in a way that can be copied, so check the steps that install the project."]:[", set up as in ",(0,report_document.aY)(
job2.origin),leftOut.length>0?".":". Remove the test step there once this job passes."];return[(0,report_document.FY)([`The job \`test\` runs \`${job2.command}\``,job2.packages?" in each package":"",...source]),
...leftOut.length>0?[(0,report_document.FY)([`Keep running the tests of ${(0,wording.CK)(leftOut,10)} as you do: Hindsight knows no runner at the end of the \`test\` script there. See `,manual])]:[]]}
function featureReport(written){return reportOn(written,"Fill in the requirements first. `hindsight tdd-gate` then says what is missing.",[])}function reportOn({files,kept},nextStep,blocks){return{audit:"\
init",document:{title:"Hindsight init",verdict:files.length>0?[(0,report_document.h5)("good",`Wrote ${(0,wording.U9)(files.length,"file")}`),"."]:"Nothing to write.",nextStep:files.length>0?nextStep:void 0,
blocks:[(0,report_document.p_)([...files.map(path=>["Wrote ",(0,report_document.aY)(path)]),...kept.map(path=>["Kept ",(0,report_document.aY)(path),", which exists already"])]),...blocks]},findings:[],
notes:[],result:{files,kept}}}var roles=__webpack_require__(31653);var detect=__webpack_require__(29135);var clone_facts=__webpack_require__(10260);var mapValues=__webpack_require__(68876);var omit=__webpack_require__(
56411);var partition=__webpack_require__(22180);var test_command=__webpack_require__(66944);var workspaces=__webpack_require__(84942);var pick=__webpack_require__(87763);var dist=__webpack_require__(38815);
;const fields=schemas.g1P(schemas.YjP(),schemas.L5J());const defaults=schemas.Ikc({run:schemas.Ikc({"working-directory":schemas.YjP().optional()}).optional()}).optional();const step=schemas._H3({run:schemas.
YjP().optional(),uses:schemas.YjP().optional(),with:fields.optional(),env:fields.optional(),"working-directory":schemas.YjP().optional()});const job=schemas._H3({steps:schemas.YOg(step).default([]),env:fields.
optional(),defaults});const workflow=schemas.Ikc({on:schemas.L5J(),env:fields.optional(),defaults,jobs:schemas.g1P(schemas.YjP(),job)});function copyTestJob(workflows,prefix,runsTests){const found=[...workflows].
flatMap(([path,text])=>jobsIn(path,text,prefix,runsTests));return(found.find(({onPullRequests})=>onPullRequests)??found[0])?.job}function jobsIn(origin,text,prefix,runsTests){const source=parseWorkflow(
text);const events=JSON.stringify(source?.on??"");if(!source||!/\b(?:pull_request|push|merge_group|workflow_call)\b/.test(events))return[];return Object.values(source.jobs).flatMap(own=>{const usualFolder=(own.
defaults??source.defaults)?.run?.["working-directory"];const isHere=one=>external_node_path_.posix.join("/",one["working-directory"]??usualFolder??"","/").slice(1)===prefix;const index=own.steps.findIndex(
one=>isHere(one)&&linesOf(one).some(runsTests));const testStep2=own.steps[index];if(!testStep2)return[];const lines=linesOf(testStep2);const earlier=lines.slice(0,lines.findIndex(runsTests));if(earlier.
some(line=>/^(?:if|for|while|case|cd|pushd)\b/.test(line)))return[];const setsUpShell=line=>/^(?:export|source|\.) /.test(line);const command=[...earlier.filter(setsUpShell),lines[earlier.length]??""].
join(" && ");const isCheckout=({uses,with:inputs})=>uses?.startsWith("actions/checkout@")===true&&inputs?.repository===void 0;const before=own.steps.slice(0,index);if(before.some(replacesCheckout))return[];
const preparing=earlier.some(line=>!setsUpShell(line)&&!line.startsWith("set "));const setup=[...before.filter(one=>!isCheckout(one)),...preparing?[{...(0,pick.U)(testStep2,["env","working-directory"]),
run:earlier.join("\n")}]:[]].map(one=>one.run===void 0?one:{"working-directory":usualFolder,...one});const env=source.env||own.env?{...source.env,...own.env}:void 0;const found={command:command.replace(
/(^|&& )source /g,"$1. "),origin,settings:{...(0,pick.U)(own,["runs-on","timeout-minutes","strategy","container","services"]),env},checkout:(0,pick.U)(before.find(isCheckout)?.with??{},["submodules","\
lfs"]),setup,env:testStep2.env};if(/\b(?:needs|inputs)\.|download-artifact/.test(JSON.stringify(found)))return[];return[{job:found,onPullRequests:events.includes("pull_request")}]})}function replacesCheckout({
uses,with:inputs}){return uses?.startsWith("actions/checkout@")===true&&inputs?.repository!==void 0&&!inputs.path}function parseWorkflow(text){try{return workflow.parse((0,dist.qg)(text,{logLevel:"err\
or"}))}catch{return void 0}}function linesOf({run=""}){return run.replace(/\s*\\\r?\n\s*/g," ").split("\n").map(line=>line.trim()).filter(line=>line!==""&&!line.startsWith("#"))};const listedMatrix=schemas.
Ikc({matrix:schemas.g1P(schemas.YjP(),schemas.YOg(schemas.L5J()))});async function findTestJob(project,runner,workflows){const scripts=await(0,detect.FC)(project.workTree);const runsTests=line=>{const found=(0,
test_command.bA)(line,scripts).runner;const isOtherWork=/^(?:echo|#)|\b(?:install|add)\b.*\b(?:pytest|jest|vitest|mocha|gotestsum)|skipTests|-x test|--version/;const isBuildTool=found?.driver.canRetry===
false;const hasTestGoal=!isBuildTool||/\b(?:test|verify|package|install|build|check)\b/.test(line);return found!==void 0&&(runner??found)===found&&!isOtherWork.test(line)&&hasTestGoal};return copyTestJob(
workflows,project.prefix,runsTests)??await usualJob(project,runner,runsTests)??jobForPackages(project,scripts,workflows)}function asSingleJob(whole){const command=whole.packages?whole.packages.gateCommand:
whole.command;if(command===void 0||command.includes("${{"))return void 0;if(whole.settings.strategy===void 0)return whole;const matrix=listedMatrix.safeParse(whole.settings.strategy).data?.matrix;if(!matrix||
("include"in matrix||"exclude"in matrix)&&Object.keys(matrix).length>1)return void 0;const leg=(0,mapValues.L)(whole.packages?(0,omit.c)(matrix,["package"]):matrix,values=>values.slice(0,1));const strategy=Object.
keys(leg).length>0?{matrix:leg}:void 0;return{...whole,command,settings:{...whole.settings,strategy}}}async function jobForPackages(project,scripts,workflows){const[known,others]=(0,partition.j)(await(0,
workspaces.WV)(project.workTree),({runner:runner2})=>runner2!==void 0);const runner=known[0]?.runner;if(!runner)return void 0;const commandFor=await(0,detect.q8)(project.root,project.prefix);const command=commandFor(
"test");const runsAll=line=>/^(?:npx|p?npm|yarn|bun|turbo|nx|lerna) (?:.* )?test(?: |$)/.test(line);const copied=copyTestJob(workflows,project.prefix,runsAll);const matrix=listedMatrix.safeParse(copied?.
settings.strategy??{matrix:{}}).data?.matrix;const canCopy=copied&&matrix&&!("include"in matrix)&&!("package"in matrix);const job2=canCopy?copied:await jobFor(project,runner,command);const build=["pre\
test","build"].find(name=>scripts.has(name));const isBuilt=job2.setup.some(({run=""})=>/\bbuild\b/.test(run));const folder=project.prefix.slice(0,-1)||void 0;const legs={...canCopy&&matrix,package:known.
map(one=>project.prefix+one.folder)};const inPackage=`cd {package} && ${command}`;const needsBuild=await(0,workspaces.kq)(project.workTree);const gateCommand=needsBuild?build&&`${commandFor(build)} &&\
 ${inPackage}`:inPackage;return{...job2,command,settings:{...job2.settings,strategy:{"fail-fast":false,matrix:legs}},setup:[...job2.setup,...build&&!isBuilt?[{run:commandFor(build),"working-directory":folder}]:
[]],packages:{folders:legs.package,leftOut:others.map(one=>one.folder),gateCommand}}}async function usualJob(project,runner,runsTests){const command=(await(0,test_command.HK)(project))?.replace(/^\S*python\S* -m/,
"python -m");const known=(0,test_command.bA)(command??"",await(0,detect.FC)(project.workTree)).runner??runner;if(command===void 0||!known||!runsTests(command))return void 0;return jobFor(project,known,
command)}async function jobFor(project,runner,command){const folder=project.prefix.slice(0,-1)||void 0;const{uses,with:inputs}=runner.recipe.setup;const versionFile=inputs["go-version-file"]&&{"go-ver\
sion-file":`${project.prefix}go.mod`};const install=await installCommand(project,runner,command);return{command,origin:void 0,settings:{"runs-on":"ubuntu-latest"},checkout:{},setup:[{uses,with:{...inputs,
...versionFile}},...install===void 0?[]:[{run:install,"working-directory":folder}]],env:void 0}}async function installCommand({root,prefix},runner,command){const has=name=>(0,external_node_fs_.existsSync)(
(0,external_node_path_.join)(root,name));if(runner.takes.test("a.js")){const[manager="npm"]=(await(0,detect.q8)(root,prefix))("test").split(" ");if(manager==="npm")return has("package-lock.json")?"npm\
 ci":"npm install";return`npm install --global ${manager==="bun"?"bun":"--force corepack"} && ${manager} install`}if(!runner.takes.test("a.py"))return void 0;if(command.startsWith("uv "))return"pip in\
stall uv && uv sync";if(command.startsWith("poetry "))return"pip install poetry && poetry install";const requirements=["requirements.txt","requirements-dev.txt","requirements-test.txt"].filter(has);const isPackage=requirements.
length===0&&["pyproject.toml","setup.py"].some(has);return["pip install pytest",...requirements.map(name=>`-r ${name}`),...isPackage?["-e ."]:[]].join(" ")};async function surveyProject(root,files,checkout2,placeAmong){
const notes=[];const unlessUnreadable=paths=>paths.catch(error=>{if(!(error instanceof errors.eb))throw error;notes.push(error.message);return[]});const tests=(await(0,file_tree.Pe)(files)).filter(roles.
hl);const runner=await(0,detect.qU)(files,tests);const workflows=await readWorkflows(checkout2);const project={root,workTree:files,prefix:checkout2.prefix};const testJob=tests.length===0?void 0:await findTestJob(
project,runner,workflows);const workflowPath2=placeAmong(workflows);const changeJob=testJob&&!workflows.has(workflowPath2)?asSingleJob(testJob):void 0;const facts={root,files,checkout:checkout2,runner,
testCommand:changeJob?.command,unlessUnreadable};const setups=[];for(const audit of await(0,catalog.Z)())setups.push({audit:audit.name,...await audit.setUp?.(facts)});const defaultBranch=await findDefaultBranch(
checkout2);return{defaultBranch,testFiles:tests.length,runner,workflowPath:workflowPath2,testJob,changeJob,setups,notes}}async function readWorkflows({git}){const repository2=(0,work_tree._)(git.directory,
{git,prefix:""});const paths=await(0,file_tree.Pe)(repository2);return(0,file_tree.Z7)(repository2,paths.filter(path=>/^\.github\/workflows\/[^/]+\.ya?ml$/.test(path)))}async function findDefaultBranch(checkout2){
const ref=(await(0,clone_facts.Lr)(checkout2)).defaultBranch??await(0,git_checkout.eR)(checkout2);return ref?.replace("refs/heads/","")??"main"};function yaml(value,indent=0){return(0,dist.As)(value,{
lineWidth:0,singleQuote:true,aliasDuplicateObjects:false}).replace(/^(?=.)/gm," ".repeat(indent))}function workflowText({defaultBranch,setups,testJob,changeJob},location){const folder=location["workin\
g-directory"];const stepsAfter=(job2,inputs)=>{const suite={uses:actionAddress(),with:Object.values(inputs).some(Boolean)?inputs:void 0};return yaml([checkout(job2?.checkout),...job2?.setup??[],{...suite,
env:job2?.env}],6)};const aboutTests=testJob&&{comment:"${{ needs.test.outputs.comment || 'on-findings' }}","test-result":"${{ needs.test.result }}"};const triggers=["  pull_request:\n  merge_group:\n",
yaml({push:{branches:[defaultBranch.replace(/[+!]/g,"\\$&")]}},2),...setups.flatMap(({events={}})=>Object.entries(events)).map(([event,types])=>`  ${event}:
    types: [${types.join(", ")}]
`),"  workflow_dispatch:\n"];const isChange="github.event_name == 'pull_request' || github.event_name == 'merge_group'";const start=testJob?`needs: [test, record] # so that the comment knows the test \
results
    if: \${{ !cancelled() && (${isChange}) }}`:`if: ${isChange}`;return`${yaml({name:folder===void 0?"Hindsight":`Hindsight (${folder})`})}
on:
${triggers.join("")}
permissions: {}

jobs:
  change:
    ${start}
${yaml({"runs-on":"ubuntu-latest",...changeJob?.settings},4)}    permissions:
      contents: read
      checks: write # the check run and its annotations
      pull-requests: write # the one comment
    steps:
${stepsAfter(changeJob,{...location,...aboutTests})}
  repository:
    if: github.event_name != 'pull_request' && github.event_name != 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: write # the reports and the branch hindsight/state; \`read\` will do with \`commit-report: false\`
      checks: write
      pull-requests: read # the commits and milestones of merged pull requests
    steps:
${stepsAfter(void 0,location)}${testJob?testJobsText(testJob,location):""}`}function configText({setups}){return["# The lowest level of finding that fails a run: error, warning or never.\nfail-on: erro\
r\n",...setups.flatMap(({audit,settings:settings2})=>settings2?yaml({[audit]:settings2}):[]),...setups.flatMap(({audit,suggestion})=>suggestion?`${suggestion.advice}
${yaml({[audit]:suggestion.settings})}`.replace(/^(?=.)/gm,"# "):[])].join("\n")}function checkout(inputs){return{uses:"actions/checkout@v7",with:{...inputs,"fetch-depth":0,"persist-credentials":false}}}
function testJobsText(job2,project){const location=job2.packages?{"working-directory":"${{ matrix.package }}"}:project;const{strategy}=job2.settings;const name=strategy?"test-results-${{ strategy.job-\
index }}":"test-results";const results="${{ runner.temp }}/test-results";const hasResults="${{ !cancelled() && steps.hindsight.outputs.results-folder != '' }}";const test={if:`contains(fromJSON('["pul\
l_request", "merge_group", "push", "workflow_dispatch"]'), github.event_name)`,...job2.settings,permissions:{contents:"read",checks:"write","pull-requests":"read"},outputs:{comment:"${{ (steps.hindsig\
ht.outcome == 'failure' || steps.hindsight.outputs.flaky > 0) && 'always' || '' }}"},steps:[checkout(job2.checkout),...job2.setup,{id:"hindsight",...testStep(job2,{...location,store:false,comment:"nev\
er"})},{if:hasResults,uses:"actions/upload-artifact@v7",with:{name,path:"${{ steps.hindsight.outputs.results-folder }}",overwrite:true}}]};const record={needs:"test",if:"${{ !cancelled() && needs.test\
.result != 'skipped' }}","runs-on":"ubuntu-latest",strategy,permissions:{contents:"write"},steps:[checkout(),{id:"results",uses:"actions/download-artifact@v8",with:{name,path:results},"continue-on-err\
or":true},{if:"steps.results.outcome == 'success'",uses:actionAddress("regression-prioritization"),with:{mode:"record",junit:results,...location,"fail-on":"never",comment:"never","check-run":false}}]};
return`
  # This job runs the project's code, so it cannot write to the repository.
  # A failed run or a flaky test makes the job \`change\` comment.
${yaml({test},2)}
  # Stores the results on the branch hindsight/state.
${yaml({record},2)}`}function testStep({command,env},inputs){return{uses:actionAddress("regression-prioritization"),with:{mode:"test","test-command":command,...inputs},env}}function testStepsText(job2,location){
const locations=job2.packages?.folders.map(folder=>({"working-directory":folder}))??[location];return yaml(locations.map(inputs=>testStep({...job2,env:void 0},inputs)))};const init_settings=schemas.Ikc(
{feature:schemas.YjP().optional().meta({placeholder:"NAME",description:"Write a new feature's documents for tdd-gate instead, in docs/{yymmdd}-{name}/."})});const initCommand={name:"init",description:"\
Write a workflow and a config that fit this repository. It overwrites nothing.",settings:init_settings,flags:["feature"]};async function initialise(place,typed){const{feature}=(0,settings.M)(init_settings,
{file:{},typed,nameOf:name=>`--${name}`});const root=(0,open_project.K)(place);const checkout2=await(0,git_checkout.I8)(root);if(checkout2 instanceof errors.jm)throw checkout2;if(checkout2.bare)throw new errors.
eb(`${root} is a bare repository, with no work tree to write to.`,"Run `init` in a clone.");const files=(0,work_tree._)(root,checkout2);if(feature!==void 0){const folder=await featureFolder(feature,files);
const templates=(await(0,catalog.Z)()).flatMap(audit=>Object.entries(audit.featureTemplates?.(folder)??{}));return featureReport(writeNew(checkout2,Object.fromEntries(templates)))}const{prefix}=checkout2;
const survey=await surveyProject(root,files,checkout2,workflows=>workflowPath(workflows,checkout2.prefix));const named=place.config===void 0?void 0:(0,containment.DZ)(root,place.config);const location={
"working-directory":prefix.slice(0,-1)||void 0,config:named};const existing=await(0,find_config.u0)(void 0,prefix,path=>(0,file_tree.io)(files,path));const written=writeNew(checkout2,{[external_node_path_.
posix.relative(`/${prefix}`,`/${survey.workflowPath}`)]:workflowText(survey,location),[named??existing?.path??config.jE]:configText(survey)});return setUpReport(written,survey,survey.testJob&&testStepsText(
survey.testJob,location))}function workflowPath(workflows,prefix){const folder=prefix.slice(0,-1);for(const[path,text]of workflows){const folders=[...text.matchAll(/working-directory: ['"]?([^'"\r\n]*)/g)].
map(([,named=""])=>external_node_path_.posix.join("/",named.trim(),"/").slice(1));if(usesSuite(text)&&(folders.length===0?prefix==="":folders.includes(prefix)))return path}return`.github/workflows/${slugOf(
`hindsight ${folder}`)}.yml`}async function featureFolder(name,files){const slug=slugOf(name);if(slug==="")throw new errors.eb("--feature has no letter or digit.","Give a name such as `cart-totals`.");
const folders=(await files.list()).map(({path})=>external_node_path_.posix.dirname(path));const isDated=/^\d{6}-/;const earlier=folders.find(folder=>{const id2=external_node_path_.posix.basename(folder);
return isDated.test(id2)&&[id2,id2.replace(isDated,"")].includes(slug)});const today=(0,wording.kh)(Date.now()/1e3).replaceAll("-","").slice(2);return earlier??`docs/${isDated.test(slug)?slug:`${today}\
-${slug}`}`}function slugOf(name){return(name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)??[]).join("-")}function writeNew({git,prefix},contents){const written={files:[],kept:[]};for(const[path,content]of Object.
entries(contents)){const inRepository=external_node_path_.posix.join(prefix,path);if(isTaken(git.directory,inRepository))written.kept.push(path);else{(0,containment.Fz)(git.directory,inRepository,content);
written.files.push(path)}}return written}function isTaken(root,path){try{(0,external_node_fs_.lstatSync)((0,external_node_path_.join)(root,path));return true}catch(error){if((0,errors.$N)(error)==="EN\
OENT")return false;throw new errors.eb(`${path} cannot be written (${(0,errors.$N)(error)??"unknown cause"}).`,"Check that its folders are folders, and their permissions.")}}}),36391:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{P$:()=>sourceFromSpans,fx:()=>withoutComments,gF:()=>withoutFormatting,iq:()=>sliceLines,mh:()=>lineAt,qJ:()=>splitSource,r$:()=>stringValue});var _core_collections_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(
45285);const quoted=quote=>String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}?`;const fenced=fence=>String.raw`${fence}[^]*?(?:(?<!\\)${fence}|$)`;const slashComments=String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const template="`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`?";const regexLiteral=String.raw`/(?<=(?:[(,=:!&|?[;{]|=>|\breturn)\s{0,40}/)(?:[^/\\\n[]|\\.|\[[^\]\n]{0,80}\]){1,200}/`;const character=String.raw`'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'`;
const heredoc=opener=>String.raw`${opener}['"]?(?<tag>[A-Z_]{1,40})\b[^]*?(?:\n[ \t]*\k<tag>\b|$)`;const plain=[quoted('"'),quoted("'")];function syntax(comments,strings){return new RegExp(`(${comments}\
)|${strings.join("|")}`,"g")}const syntaxes=[[/\.(py|exs?|jl|r|sh|bats|ps1)$/i,syntax("#.*",[fenced('"""'),fenced("'''"),...plain])],[/\.rb$/,syntax("#.*",[heredoc("<<[~-]"),...plain])],[/\.php$/,syntax(
String.raw`${slashComments}|#(?!\[).*`,[heredoc("<<<"),...plain])],[/\.go$/,syntax(slashComments,["`[^`]*`?",...plain])],[/\.rs$/,syntax(slashComments,['r#+"[^]*?(?:"#+|$)',String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`,
character])],[/\.[cm]?[jt]sx?$/,syntax(slashComments,[template,quoted('"'),`(?<!\\w)${quoted("'")}`,regexLiteral])],[/\.(lua|sql|hs|elm)$/,syntax("--.*",[quoted('"')])],[/\.feature$/,syntax(String.raw`(?<!\S)[#@](?<=(?:^|\n)[ \t]{0,40}.).*`,
[fenced('"""'),String.raw`(?<=(?:^|\n)[ \t]{0,40}[^\s:|]{1,20}(?: [^\s:]{1,12}){0,2}: )\S.*`])]];const otherSyntax=syntax(slashComments,[fenced('"""'),"`[^`\\n]*`?",...plain]);function splitSource(path,text){
const pattern=syntaxes.find(([name])=>name.test(path))?.[1]??otherSyntax;const spans=Array.from(text.matchAll(pattern),({0:found,1:comment,index})=>({kind:comment===void 0?"string":"comment",start:index,
end:index+found.length}));return sourceFromSpans(text,spans)}function sourceFromSpans(text,found){const spans=[];const pieces=[];let position=0;for(const span of found){const{kind,start,end}=span;if(start<
position||end<=start)continue;pieces.push(text.slice(position,start),(kind==="string"?'"':"").padEnd(end-start));position=end;spans.push(span)}pieces.push(text.slice(position));const lineStarts=[0];for(let end=text.
indexOf("\n");end!==-1;end=text.indexOf("\n",end+1))lineStarts.push(end+1);return{text,code:pieces.join(""),spans,lineStarts}}function lineAt({lineStarts},offset){return(0,_core_collections_js__WEBPACK_IMPORTED_MODULE_0__.
PR)(lineStarts,start=>start<=offset)}function stringValue({text,spans},offset){const written=text.slice(offset,spans[(0,_core_collections_js__WEBPACK_IMPORTED_MODULE_0__.PR)(spans,({start})=>start<offset)]?.
end);const quote=/^(?:"""|["'`])/.exec(written)?.[0];return quote?written.slice(quote.length,-quote.length).replace(/\\(.)/g,"$1"):written}function withoutComments({text,spans},{start,end}){let[result,
position]=["",start];for(let index=(0,_core_collections_js__WEBPACK_IMPORTED_MODULE_0__.PR)(spans,span=>span.start<start);index<spans.length;index++){const span=spans[index];if(span.end>end)break;if(span.
kind==="string")continue;result+=text.slice(position,span.start).padEnd(span.end-position);position=span.end}return result+text.slice(position,end)}function withoutFormatting(code){return code.replace(
/[\s"';,]/g,"")}function sliceLines(source,view,first,last=first){return source[view].slice(source.lineStarts[first-1],source.lineStarts[last])}}),31653:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{CV:()=>testSubjectOf,Ee:()=>isVendored,Eu:()=>isCiInfrastructure,RN:()=>isSample,UK:()=>isGenerated,UL:()=>isCodeOrSettings,Vy:()=>saysItIsGenerated,Wb:()=>isDependencyFile,
c8:()=>isSourceFile,d5:()=>belongsToTests,e6:()=>isInFixtures,em:()=>isLockfile,hl:()=>isTestFile,kO:()=>isSettingsFile,kp:()=>roleOf,sl:()=>isMarkdown,te:()=>isProductCode,xA:()=>isDocumentation});var es_toolkit__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(
9757);const sourceExtension=/\.([cm]?[jt]sx?|py|go|java|kts?|scala|groovy|swift|m|mm|php|rb|cs|fs|vb|rs|c|cc|cpp|cxx|h|hh|hpp|exs?|erl|dart|lua|pl|pm|sh|bash|vue|svelte|clj|hs|ml|zig|r|jl|sql)$/i;const testNames=[
/[._-](test|spec|cy|e2e|e2e-spec)\.[cm]?[jt]sx?$/,/(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,/_test\.(go|rb|rs|exs|dart|c|cc|cpp)$|_spec\.rb$|(^|\/)(test_|test\/spec_(?!helper))[^/]*\.rb$/,/(Tests?|TestCase|Spec|[a-z\d]IT)\.(java|kt|scala|groovy|swift|php|cs|fs)$|(^|\/)Test[A-Z]\w*\.(java|kt)$/,
/(^|\/)tests\/([^/]+\/)*[^/]+\.rs$|(^|\/)tests\.rs$/,/(^|\/)spec\/.*Spec\.[cm]?[jt]sx?$/,/\.(feature|bats|phpt)$/];const scriptInTestFolder=/(^|\/)(__tests__|test)\/.*(?<!\.d|\.config)\.[cm]?[jt]sx?$/;
const testHelperFolder=/(^|\/)(_*(fixtures?|mocks?|snapshots?)_*|testdata|test-data|support|helpers?|utils?)\//i;const testFolder=/(^|\/)(_*tests?_*|testing|testdata|e2e|cypress|__mocks__|__snapshots__|[^/]+\.Tests?)\/|(^|\/)spec\/.*\.rb$|(^|\/)conftest\.py$/i;
const sampleFolder=/(^|\/)(_*(fixtures?|examples|templates?)_*|__snapshots__|testdata|test-data|syntax-tests)\//i;const perlTestFolder=/^x?t\//;const manual=/\.[1-9](?:\.(?:in|xml))?$|(?:^|\/)(?:CHANGES|changelog\.d|newsfragments|releasenotes|man|docs?|Documentation)\//;
const media=/\.(?:png|jpe?g|gif|ico|svg|webp|pdf|woff2?|ttf|mp4)$/i;const manifest=/(?:^|\/)(?:package\.json|requirements[^/]*\.(?:txt|in)|requirements\/[^/]+|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|go\.mod|Cargo\.toml|Gemfile|composer\.json|pom\.xml|build\.gradle(?:\.kts)?)$/;
const settingsFile=/\.(?:ya?ml|toml|ini|cfg|conf|json|properties|env|mk|am|ac|m4|cmake|tf)$|\.config\.[cm]?[jt]s$|(?:^|\/)(?:\.[^/]+|Dockerfile[^/]*|Makefile|CMakeLists\.txt|MANIFEST\.in)$/;const supportSource=/\.(?:d\.[cm]?ts|(?:config|conf|stories)\.\w+|sh|bash|sql)$|(?:^|\/)(?:noxfile|[gG]ulpfile|Gruntfile|\.[^/]+)\.\w+$|(?:^|\/)(?:(?:doc|tools)\.go|(?:package|module)-info\.java)$/;
const supportAtAnyDepth=/(?:^|\/)(?:\.[^/]+|examples|benchmarks|benches|migrations?|fixtures?|mocks?|stories|typings)\//i;const supportOutsideSources=/(?:^|\/)(?:(?:docs?|(?:web)?site|example|samples?|demos?|bench(?:mark)?|scripts?|hack|bin|sandbox|playgrounds?|research|experiments?|notebooks?|types)\/|(?:setup|conf)\.\w+$|[^/]+-conf(?:ig)?\.[cm]?[jt]s$)/i;
const sourceFolder=/(?<=^|\/)(?:src|source|lib|app|pkg|internal)\//i;const supportAtTop=/^(?:(?:packages|apps|crates|services)\/[^/]+\/)?tools\/|^(?:specs|tasks)\//i;const roleOf=(0,es_toolkit__WEBPACK_IMPORTED_MODULE_0__.
B)(path=>{if(isLockfile(path)||isGenerated(path)||isVendored(path)||path.startsWith(".aiwg/"))return"derived";if(belongsToTests(path)||perlTestFolder.test(path))return"test";if(!isSourceFile(path))return isDocumentation(
path)||manual.test(path)||media.test(path)?"documentation":"support";const isSupport=[supportSource,supportAtAnyDepth,supportAtTop].some(pattern=>pattern.test(path))||supportOutsideSources.test(outsideSources(
path));return isSupport?"support":"product"});function isProductCode(path){return roleOf(path)==="product"}function isCodeOrSettings(path){const role=roleOf(path);return role==="product"||role==="supp\
ort"}function testSubjectOf(path){const[file="",folder=""]=path.split("/").reverse();const name=file.replace(/\..*/,"");return(/^(?:index|__init__|mod|main)$/.test(name)?folder||name:name).replace(/^test_|^Test(?=[A-Z])|[_-](?:tests?|spec)$|(?:Tests?|TestCase|Spec|(?<=[a-z\d])IT)$/,
"").replace(/[-_]/g,"").toLowerCase()}function isDependencyFile(path){return isLockfile(path)||manifest.test(path)}function isSettingsFile(path){return settingsFile.test(path)||isCiInfrastructure(path)}
function isSourceFile(path){return sourceExtension.test(path)}function isTestFile(path){if(isVendored(path))return false;return testNames.some(name=>name.test(path))||scriptInTestFolder.test(path)&&!testHelperFolder.
test(path)}function belongsToTests(path){return isTestFile(path)||testFolder.test(path)}function isInFixtures(path){return/(^|\/)(_*fixtures_*|testdata)\//.test(path)}function isSample(path){return sampleFolder.
test(path)||/(^|\/)example\//.test(outsideSources(path))}function outsideSources(path){return path.slice(0,sourceFolder.exec(path)?.index)}function isVendored(path){return/(^|\/)(node_modules|vendor|third[_-]party|site-packages|\.venv)\//.
test(path)}function isGenerated(path){return/(^|\/)(dist|generated|__generated__)\/|[._](min|generated|gen|pb|pb2)\.\w+$|\.(map|snap)$/.test(path)}const generatedNotice=/^\W{1,8}(?:@generated|(?:code|this file (?:is|was)) (?:auto-?|automatically )?generated\b|auto-?generated\b|generated (?:automatically|by)\b|generated\b.*\bdo not edit\b)/im;
function saysItIsGenerated(text){return generatedNotice.test(text.slice(0,500))}function isLockfile(path){return/\.lock(b|file)?$|(^|\/)([\w.]+[-.]lock\.(json|ya?ml)|npm-shrinkwrap\.json|go\.sum|Package\.resolved)$/.
test(path)}function isChangelog(path){return/(^|\/)(change(log|s)|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$|(^|\/)\.changeset\//i.test(path)}function isMarkdown(path){return/\.(md|markdown|mdx)$/i.
test(path)}function isDocumentation(path){return isMarkdown(path)||isChangelog(path)||/\.(rst|adoc)$|(^|\/)(README|LICEN[CS]E|COPYING|AUTHORS)[^/]*$/.test(path)}function isCiInfrastructure(path){return/^(\.github\/(workflows|actions)|\.circleci|\.buildkite|\.gitlab|\.woodpecker|\.?ci)\/|^\.github\/dependabot\.ya?ml$|(^|\/)(\.gitlab-ci|\.travis|\.?appveyor|\.cirrus|\.drone|azure-pipelines|bitbucket-pipelines|cloudbuild|\.?codecov)\.ya?ml$|(^|\/)Jenkinsfile$/.
test(path)}}),29135:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{FC:()=>readPackageScripts,Oq:()=>scriptsIn,q8:()=>scriptCommands,
qU:()=>detectRunner,xD:()=>recogniseCommand});var node_path__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(76760);var es_toolkit__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(58741);var package_manager_detector_detect__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(
89679);var _core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(29869);var _sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(46934);var _runners_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
366);const scriptCall=/^(?:\w+=\S* )*(npm|pnpm|yarn|bun(?= run))(?: -\S+)*(?: run(?:-script)?)?(?: -\S+)* ([\w:.-]+)/;function recogniseCommand(command,scripts){const line=command.trim();const last=(withoutSubstitutions(
line).split(/(?<![<>])&(?!>)|[|;\n]/).at(-1)??"").trim();const words=last.split(/\s+/);const[,manager,typedName=""]=scriptCall.exec(words.join(" "))??[];const name=typedName==="t"?"test":typedName;const script=scripts.
get(name);const ownLine=manager==="npm"&&!words.includes("--")?`${line} --`:line;if(script===void 0){const started=_runners_js__WEBPACK_IMPORTED_MODULE_3__.ae.filter(({detect})=>detect.command.test(last));
return{line:ownLine,runner:(0,es_toolkit__WEBPACK_IMPORTED_MODULE_4__.w)(started,({detect})=>last.search(detect.command)),words}}const inner=recogniseCommand(script,new Map([...scripts].filter(([other])=>other!==
name)));const runner=inner.line===script.trim()?inner.runner:void 0;return{line:ownLine,runner,words:[...words,...inner.words]}}function withoutSubstitutions(line){return line.replace(/\$\([^()]*\)|"[^"]*"|'[^']*'/g,
part=>part.replace(/[&|;\n]/g,"_"))}const manifests=/^(?:package\.json|pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|[\w/-]*requirements[\w/-]*\.txt)$/;async function detectRunner(files,testIds){
const paths=await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_2__.Pe)(files);const manifestPaths=paths.filter(path=>manifests.test(path));const texts=[...(await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_2__.
Z7)(files,manifestPaths)).values()];const scripts=await readPackageScripts(files);const inTestScript=runnersBehind(scripts.get("test")??"",scripts);const candidates=_runners_js__WEBPACK_IMPORTED_MODULE_3__.
ae.filter(({takes})=>testIds.filter(id2=>takes.test(id2)).length*2>testIds.length);const[runner,rival]=[candidates.filter(candidate=>inTestScript.includes(candidate)),candidates.filter(({detect})=>paths.
some(path=>detect.configFile?.test(path))),candidates.filter(({detect})=>texts.some(text=>detect.dependency?.test(text)))].find(found=>found.length>0)??[];return rival?void 0:runner}function runnersBehind(script,scripts){
return script.split(/&&|[|;]/).map(command=>recogniseCommand(command,scripts).runner)}async function scriptCommands(root,prefix){const found=await(0,package_manager_detector_detect__WEBPACK_IMPORTED_MODULE_5__.
o0)({cwd:root,stopDir:(0,node_path__WEBPACK_IMPORTED_MODULE_0__.join)(root,prefix.replace(/[^/]+/g,".."))});const manager=["pnpm","yarn","bun"].find(name=>name===found?.name)??"npm";return script=>script===
"test"&&manager!=="bun"?`${manager} test`:`${manager} run ${script}`}async function readPackageScripts(tree){return scriptsIn(await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_2__.yR)(tree,
"package.json")??"{}")}function scriptsIn(manifest){try{const scripts=(0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.fK)(JSON.parse(manifest),["scripts"]);const entries=(0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.
Ce)(scripts)?Object.entries(scripts):[];return new Map(entries.filter(entry=>typeof entry[1]==="string"))}catch{return new Map}}}),66944:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{HK:()=>detectTestCommand,Jn:()=>findTestCommand,bA:()=>recogniseTestCommand});var _core_errors_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(39429);var _project_roles_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
31653);var _sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(46934);var _detect_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(29135);var _junit_driver_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(
94593);var _node_test_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(35697);var _pytest_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(30559);async function findTestCommand(project,given,reports=[]){
const text=given?.trim()??await detectTestCommand(project);if(text===void 0)throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_0__.eb("No test command was detected.","Give one with `test-command`.");const scripts=await(0,
_detect_js__WEBPACK_IMPORTED_MODULE_3__.FC)(project.workTree);const isToldWhere=reports.length>0||/\{(?:junit|files)\}/.test(text);const{line,words,runner}=recogniseTestCommand(text,scripts);const hasPostScript=words.
some(word=>scripts.has(`post${word}`));if(runner&&!isToldWhere){const mayDoMore=hasPostScript||!runner.driver.canRetry;return{text,line,words,runner,driver:runner.driver,canExclude:true,mayDoMore}}const reportsItself=reports.
length>0||text.includes("{junit}");if(!reportsItself&&await projectRunner(project)!==_pytest_js__WEBPACK_IMPORTED_MODULE_6__.C){throw new _core_errors_js__WEBPACK_IMPORTED_MODULE_0__.eb(`\`${text}\` do\
es not end in a test runner that Hindsight knows, so there would be no results.`,"Give the runner's own command as `test-command`, or in a monorepo run Hindsight in each package. For any other, put `{\
junit}` where it takes the path of its JUnit report, or name its reports with `junit`.")}return{text,line:text,words,runner:void 0,driver:(0,_junit_driver_js__WEBPACK_IMPORTED_MODULE_4__.Q2)(text,reports),
canExclude:text.includes("{files}"),mayDoMore:hasPostScript||!text.includes("{junit}")||/&&|;|\n/.test(text)}}const runsWorkspaces=/\b(?:p?npm|yarn)\b(?: (?:run|test))? (?:-[rFw]|-ws|--recursive|--filter|(?:--)?workspaces?)\b/;
function recogniseTestCommand(text,scripts){const command=(0,_detect_js__WEBPACK_IMPORTED_MODULE_3__.xD)(text,scripts);if(runsWorkspaces.test(text))return{...command,runner:void 0};const startsNode=command.
words.includes("--test")&&command.words.some(word=>/\b(?:node|tsx)\b/.test(word));return command.runner||!startsNode?command:{...command,runner:_node_test_js__WEBPACK_IMPORTED_MODULE_5__.J}}async function detectTestCommand(project){
const runner=await projectRunner(project);const script=(await(0,_detect_js__WEBPACK_IMPORTED_MODULE_3__.FC)(project.workTree)).get("test");const hasScript=script!==void 0&&!script.includes("no test sp\
ecified");if(hasScript&&(runner?.takes.test("a.js")??true))return(await(0,_detect_js__WEBPACK_IMPORTED_MODULE_3__.q8)(project.root,project.prefix))("test");return runner?.driver.usualCommand(project.root)}
async function projectRunner({workTree}){const tests=(await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_2__.Pe)(workTree)).filter(_project_roles_js__WEBPACK_IMPORTED_MODULE_1__.hl);const isPython=tests.
length>0&&tests.every(path=>_pytest_js__WEBPACK_IMPORTED_MODULE_6__.C.takes.test(path));return await(0,_detect_js__WEBPACK_IMPORTED_MODULE_3__.qU)(workTree,tests)??(isPython?_pytest_js__WEBPACK_IMPORTED_MODULE_6__.
C:void 0)}}),84942:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{WV:()=>findTestedPackages,kq:()=>importsBuildOutput,
qm:()=>readPackages});var node_path__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(76760);var es_toolkit__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(50610);var _core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
29869);var _project_roles_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(31653);var _sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(46934);var _sources_files_globs_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(
53092);var _detect_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(29135);var _test_command_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(66944);async function readPackages(files){const globs=await workspaceGlobs(
files);if(globs.length===0)return new Map;const isManifest=(0,_sources_files_globs_js__WEBPACK_IMPORTED_MODULE_6__.f)(globs.map(glob=>node_path__WEBPACK_IMPORTED_MODULE_0__.posix.join(glob,"package.js\
on")));const manifests=await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__.Z7)(files,(await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__.Pe)(files)).filter(isManifest));return new Map(
[...manifests].map(([path,text])=>[node_path__WEBPACK_IMPORTED_MODULE_0__.posix.dirname(path),text]))}async function findTestedPackages(files){const tests=(await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__.
Pe)(files)).filter(_project_roles_js__WEBPACK_IMPORTED_MODULE_2__.hl);return[...await readPackages(files)].flatMap(([folder,manifest])=>{const scripts=(0,_detect_js__WEBPACK_IMPORTED_MODULE_4__.Oq)(manifest);
if(!scripts.has("test")||!tests.some(test=>test.startsWith(`${folder}/`)))return[];return{folder,runner:(0,_test_command_js__WEBPACK_IMPORTED_MODULE_5__.bA)("npm test",scripts).runner}})}async function importsBuildOutput(files){
const paths=await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__.Pe)(files);const packages=[...await readPackages(files)].map(([folder,text])=>({folder,manifest:(0,es_toolkit__WEBPACK_IMPORTED_MODULE_7__.
C)(()=>JSON.parse(text))[1]}));const isUsed=name=>packages.some(({manifest})=>["dependencies","devDependencies","peerDependencies"].some(kind=>(0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.fK)(manifest,
[kind,name])));return packages.some(({folder,manifest})=>{const entries=JSON.stringify(["main","exports"].map(key=>(0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.fK)(manifest,[key])));const isMissing=entry=>!paths.
some((0,_sources_files_globs_js__WEBPACK_IMPORTED_MODULE_6__.f)([node_path__WEBPACK_IMPORTED_MODULE_0__.posix.join(folder,entry)]));return isUsed(String((0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.
fK)(manifest,["name"])))&&entries.match(/[^"]+\.[cm]?js(?=")/g)?.some(isMissing)})}async function workspaceGlobs(files){const forPnpm=await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__.yR)(
files,"pnpm-workspace.yaml");const text=forPnpm??await(0,_sources_files_file_tree_js__WEBPACK_IMPORTED_MODULE_3__.yR)(files,"package.json")??"";const yaml=forPnpm===void 0?void 0:await Promise.all([__webpack_require__.
e(8815),__webpack_require__.e(3811)]).then(__webpack_require__.bind(__webpack_require__,3811));const[,data]=(0,es_toolkit__WEBPACK_IMPORTED_MODULE_7__.C)(()=>yaml?yaml.parseYamlFile("pnpm-workspace.ya\
ml",text).data:JSON.parse(text));const listed=[["packages"],["workspaces"],["workspaces","packages"]].map(keys=>(0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.fK)(data,keys));return(listed.find(value=>Array.
isArray(value))??[]).map(String)}}),53092:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{V:()=>isExclusion,f:()=>globMatcher});
var picomatch__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(14006);var _paths_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(56135);function globMatcher(patterns,{ignoreCase=false}={}){const tidy=patterns.
map(_paths_js__WEBPACK_IMPORTED_MODULE_0__.R$).filter(pattern=>!/^!?$/.test(pattern));const ignore=tidy.filter(isExclusion).map(pattern=>pattern.slice(1));const matches=picomatch__WEBPACK_IMPORTED_MODULE_1__(
tidy.filter(pattern=>!isExclusion(pattern)),{dot:true,nocase:ignoreCase,windows:false,ignore});return path=>matches(path)}function isExclusion(pattern){return/^!(?!\()/.test(pattern)}}),70962:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{c:()=>sum});function sum(nums){let result=0;for(let i=0;i<nums.length;i++)result+=nums[i];return result}}),68876:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{L:()=>mapValues});function mapValues(object,getNewValue){const result={};const keys=Object.keys(object);for(let i=0;i<keys.length;i++){const key=keys[i];const value=object[key];
result[key]=getNewValue(value,key,object)}return result}}),56411:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{c:()=>omit});
function omit(obj,keys){const result={...obj};for(let i=0;i<keys.length;i++){const key=keys[i];delete result[key]}return result}}),87763:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{U:()=>pick});function pick(obj,keys){const result={};for(let i=0;i<keys.length;i++){const key=keys[i];if(Object.hasOwn(obj,key))result[key]=obj[key]}return result}}),
50610:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{C:()=>attempt});function attempt(func){try{return[null,func()]}catch(error){
return[error,null]}}}),89679:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{o0:()=>detect});var promises_=__webpack_require__(
51455);var external_node_path_=__webpack_require__(76760);var external_node_process_=__webpack_require__(1708);;const AGENTS=["npm","yarn","yarn@berry","pnpm","pnpm@6","pnpm-rush","bun","deno","nub","\
aube","upm"];const LOCKS={"aube-lock.yaml":"aube","aube-workspace.yaml":"aube","bun.lock":"bun","bun.lockb":"bun","deno.lock":"deno","nub.lock":"nub","upm.lock":"upm","pnpm-lock.yaml":"pnpm","pnpm-wor\
kspace.yaml":"pnpm","yarn.lock":"yarn","package-lock.json":"npm","npm-shrinkwrap.json":"npm"};const INSTALL_METADATA={"node_modules/.aube/":"aube","node_modules/.deno/":"deno","node_modules/.pnpm/":"p\
npm","node_modules/.upm/":"upm","node_modules/.yarn-state.yml":"yarn","node_modules/.yarn_integrity":"yarn","node_modules/.package-lock.json":"npm",".pnp.cjs":"yarn",".pnp.js":"yarn","bun.lock":"bun",
"bun.lockb":"bun"};const INSTALL_PAGE={"aube":"https://aube.en.dev/installation","bun":"https://bun.sh","deno":"https://deno.com","pnpm":"https://pnpm.io/installation","pnpm@6":"https://pnpm.io/6.x/in\
stallation","pnpm-rush":"https://rushjs.io/pages/intro/get_started/","yarn":"https://classic.yarnpkg.com/en/docs/install","yarn@berry":"https://yarnpkg.com/getting-started/install","npm":"https://docs\
.npmjs.com/cli/configuring-npm/install","nub":"https://nubjs.com/docs/install","upm":"https://github.com/unjs/upm#get-started"};;async function pathExists(path,type){try{const stat=await promises_.stat(
path);return type==="file"?stat.isFile():stat.isDirectory()}catch{return false}}function getUserAgent(){const userAgent=process.env.npm_config_user_agent;if(!userAgent)return null;const[name,ver]=userAgent.
split(" ")[0].split("/");return resolveAgent(name,normalizeAgentVersion(ver))?.agent??null}function*lookup(cwd=external_node_process_.cwd()){let directory=external_node_path_.resolve(cwd);const{root}=external_node_path_.
parse(directory);while(directory&&directory!==root){yield directory;directory=external_node_path_.dirname(directory)}}async function readPackageJson(filepath,options){if(!await pathExists(filepath,"fi\
le"))return null;try{const content=await promises_.readFile(filepath,"utf8");return options.packageJsonParser?await options.packageJsonParser(content,filepath):JSON.parse(content)}catch{return null}}function resolvePackageManagerField(pkg,options){
const raw=pkg.packageManager;if(typeof raw!=="string")return null;const[name,ver]=raw.replace(/^\^/,"").split("@");return resolveOrUnknown(name,ver,raw,options)}function resolveDevEnginesField(pkg,options){
const devEngines=pkg.devEngines?.packageManager;if(typeof devEngines?.name!=="string")return null;return resolveOrUnknown(devEngines.name,devEngines.version,devEngines.name,options)}function resolvePackageJsonFields(pkg,options){
return typeof pkg.packageManager==="string"?resolvePackageManagerField(pkg,options):resolveDevEnginesField(pkg,options)}function isRush(directory){return pathExists(external_node_path_.join(directory,
"rush.json"),"file")}function resolveOrUnknown(name,ver,raw,options){try{return resolveAgent(name,normalizeAgentVersion(ver))??options.onUnknown?.(raw)??null}catch{return null}}const DEFAULT_STRATEGIES=Object.
freeze(["lockfile","packageManager-field","devEngines-field"]);async function detect(options={}){const{cwd,strategies=DEFAULT_STRATEGIES}=options;const startDir=external_node_path_.resolve(cwd??external_node_process_.
cwd());let stopDir;if(typeof options.stopDir==="string"){const resolved=external_node_path_.resolve(options.stopDir);stopDir=dir=>dir===resolved}else stopDir=options.stopDir;for(const directory of lookup(
startDir)){let packageJson;const readPackageJsonAtDirectory=()=>packageJson??=readPackageJson(external_node_path_.join(directory,"package.json"),options);let stopRequested=false;const context={directory,
cwd:startDir,options,pathExists,stop:()=>{stopRequested=true}};for(const strategy of strategies){if(typeof strategy==="function"){const result=await strategy(context);if(result)return result;continue}
switch(strategy){case"rush":if(await isRush(directory))return{name:"pnpm",agent:"pnpm-rush"};break;case"packageManager-field":{const pkg=await readPackageJsonAtDirectory();if(pkg){const result=resolvePackageManagerField(
pkg,options);if(result)return result}break}case"devEngines-field":{const pkg=await readPackageJsonAtDirectory();if(pkg){const result=resolveDevEnginesField(pkg,options);if(result)return result}break}case"\
lockfile":if(await isRush(directory))return{name:"pnpm",agent:"pnpm-rush"};for(const lock of Object.keys(LOCKS))if(await pathExists(external_node_path_.join(directory,lock),"file")){const name=LOCKS[lock];
const pkg=await readPackageJsonAtDirectory();return pkg&&resolvePackageJsonFields(pkg,options)||{name,agent:name}}break;case"install-metadata":for(const metadata of Object.keys(INSTALL_METADATA)){const fileOrDir=metadata.
endsWith("/")?"dir":"file";if(await pathExists(external_node_path_.join(directory,metadata),fileOrDir)){const name=INSTALL_METADATA[metadata];return{name,agent:name==="yarn"?isMetadataYarnClassic(metadata)?
"yarn":"yarn@berry":name}}}}}if(stopRequested||stopDir?.(directory))break}return null}function normalizeAgentVersion(version){return version?.match(/\d+(\.\d+){0,2}/)?.[0]??version}function resolveAgent(name,ver){
let agent;let version=ver;if(name==="yarn"&&ver&&Number.parseInt(ver)>1){agent="yarn@berry";version="berry";return{name,agent,version}}else if(name==="pnpm"&&ver&&Number.parseInt(ver)<7){agent="pnpm@6";
return{name,agent,version}}else if(AGENTS.includes(name)){agent=name;return{name,agent,version}}}function isMetadataYarnClassic(metadataPath){return metadataPath.endsWith(".yarn_integrity")}})};
