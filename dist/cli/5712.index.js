export const id=5712;export const ids=[5712,5280];export const modules={15712:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.r(__webpack_exports__);
__webpack_require__.d(__webpack_exports__,{saveReports:()=>saveReports});var node_fs__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(73024);var node_path__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
76760);var _report_saved_file_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(77533);var _sources_files_containment_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(15071);var _sources_files_named_files_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(
48904);var _sources_files_text_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(54408);function saveReports({saved=[],partial,degraded},{context,links},log){if(saved.length===0||partial){log.warn(saved.
length===0?"There is no report to write.":"The report is partial, so it was not written.");return}const foreign=[];for(const document of saved){const{path}=document;const target=(0,node_path__WEBPACK_IMPORTED_MODULE_1__.
join)(context.root,path);const exists=(0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(target)&&(0,node_fs__WEBPACK_IMPORTED_MODULE_0__.statSync)(target).isFile();if(exists&&(0,_report_saved_file_js__WEBPACK_IMPORTED_MODULE_2__.
X5)((0,_sources_files_named_files_js__WEBPACK_IMPORTED_MODULE_4__.wh)(target,_sources_files_text_js__WEBPACK_IMPORTED_MODULE_5__.g7,{label:path})))foreign.push(path);else if(exists&&degraded)log.warn(
`GitHub could not be read in full, so ${path} was not replaced.`);else{(0,_sources_files_containment_js__WEBPACK_IMPORTED_MODULE_3__.Fz)(context.root,path,(0,_report_saved_file_js__WEBPACK_IMPORTED_MODULE_2__.
UG)(document,links));log.info(`Wrote ${path}`)}}if(foreign.length>0)throw(0,_report_saved_file_js__WEBPACK_IMPORTED_MODULE_2__.xn)(foreign)}}),5280:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){
__webpack_require__.d(__webpack_exports__,{renderMarkdown:()=>renderMarkdown});var lib=__webpack_require__(28197);var mdast_util_to_markdown_lib=__webpack_require__(91286);var failure_text=__webpack_require__(
58554);var report_document=__webpack_require__(59060);var inert_text=__webpack_require__(39877);var report_links=__webpack_require__(27480);var round=__webpack_require__(53787);var wording=__webpack_require__(
77852);;const style=`%%{init: {"xyChart": {"width": 800, "height": 320}, "themeVariables": {"xyChart": {"plotColorPalette": "#4493f8, #d1242f, #bf8700, #1a7f37, #8250df"}}}}%%`;function mermaidChart({
title,labels,axis,series}){const highest=Math.max(0,...series.flatMap(({values})=>values));return[style,"xychart-beta",`  title ${(0,inert_text.tm)(title)}`,`  x-axis [${distinctLabels(labels).join(",\
 ")}]`,`  y-axis ${(0,inert_text.tm)(axis)} 0 --> ${(0,round.L)(highest*1.1,3)||1}`,...series.map(({style:style2,values})=>`  ${style2} [${values.map(value=>(0,round.L)(value,3)).join(", ")}]`)].join(
"\n")}function distinctLabels(labels){const uses=new Map;return labels.map(label=>{const quoted=(0,inert_text.tm)((0,wording.ml)(label,24));const use=(uses.get(quoted)??0)+1;uses.set(quoted,use);return use===
1?quoted:`${quoted.slice(0,-1)} (${use})"`})};const liveInCode=/\{(?=[{%])|<(?=!--)/g;function makeSafeForSites(parent){parent.children=parent.children.flatMap((node,index)=>safeNodes(node,parent.type===
"paragraph"&&index===0))}function safeNodes(node,startsParagraph){switch(node.type){case"text":{const live=startsParagraph?/([{<|]|^[ie](?=[mx]port\s)|^:)/:/([{<|])/;return node.value.split(live).map(
(part,index)=>index%2===1?html(entities(part)):{type:"text",value:part}).filter(part=>!("value"in part)||part.value!=="")}case"inlineCode":if(node.value.search(liveInCode)===-1&&!/[|`]/.test(node.value))
return[node];if(!/\S@\S+\.|:\/\/|www\./i.test(node.value))return[html(`<code>${entities(node.value)}</code>`)];return[spaced({...node,value:node.value.replaceAll("`","'").replaceAll("|","\xA6")})];case"\
code":return[spaced(node)];case"html":{const summary=/^<details><summary>(.*)<\/summary>$/.exec(node.value)?.[1];if(summary===void 0)return[node];const inert=summary.replace(/[{[*_~`\\]/g,entities).replace(
/www(?=\.)|:(?=\/\/)/gi,"$& ");return[html(`<details markdown="1">
<summary>${inert}</summary>`)]}default:if("children"in node)makeSafeForSites(node);return[node]}}function spaced(node){return{...node,value:node.value.replace(liveInCode,"$& ")}}function entities(text){
return text.replace(/^[ie]$|[!-/:-@[-`{-~]/g,character=>`&#${character.charCodeAt(0)};`)}function html(value){return{type:"html",value}};const smallestRowBytes=16;const fewestUsefulRows=3;function fitToBytes(document,maxBytes,render){
const blocks=(0,report_document.E$)(document.blocks,"blocks");let rowLimit=Math.min(mostRows(blocks),Math.ceil(maxBytes/smallestRowBytes));let blockLimit=blocks.length;for(;;){const text=render({...document,
blocks:limitBlocks(blocks,rowLimit,blockLimit)});const share=maxBytes/Buffer.byteLength(text);if(share>=1)return text;if(rowLimit>fewestUsefulRows)rowLimit=Math.max(fewestUsefulRows,Math.floor(rowLimit*
share*.95));else if(blockLimit>0)blockLimit=Math.floor(blockLimit*Math.max(share,.5)*.95);else return render({title:document.title,verdict:(0,wording.ml)((0,report_document.wh)(document.verdict),200),
blocks:[]})}}function mostRows(blocks){return blocks.reduce((most,block)=>Math.max(most,block.kind==="details"?mostRows(block.blocks):rowsIn(block)),0)}function rowsIn(block){if(block.kind==="table")return block.
rows.length;if(block.kind==="list")return block.items.length;return block.kind==="listing"||block.kind==="failure-output"?block.text.split("\n").length:0}function limitBlocks(blocks,rowLimit,blockLimit){
const kept=blocks.slice(0,blockLimit).flatMap(block=>limitRows(block,rowLimit));return blocks.length>blockLimit?[...kept,leftOut((0,wording.U9)(blocks.length-blockLimit,"more section"))]:kept}function limitRows(block,limit){
if(block.kind==="details")return[{...block,blocks:limitBlocks(block.blocks,limit,Infinity)}];if(rowsIn(block)<=limit)return[block];const notice=leftOut((0,wording.U9)(rowsIn(block)-limit,"more row"));
if(block.kind==="table")return[{...block,rows:block.rows.slice(0,limit)},notice];if(block.kind==="list")return[{...block,items:block.items.slice(0,limit)},notice];if(block.kind==="listing"||block.kind===
"failure-output")return[{...block,text:block.text.split("\n",limit).join("\n")},notice];return[block]}function leftOut(amount){return(0,report_document.FY)(`${amount} did not fit here. The \`report-fil\
e\` output has everything.`)};const toneMarks={good:"\u{1F7E2}",caution:"\u{1F7E1}",bad:"\u{1F534}",muted:"\u26AA"};function renderMarkdown(document,{links,maxBytes,titleDepth=2}){const render=({title,
verdict,nextStep,blocks})=>{const children=[{type:"heading",depth:titleDepth,children:phrasing(title,links)},{type:"paragraph",children:phrasing(verdict,links)},...nextStep===void 0?[]:[{type:"paragra\
ph",children:phrasing(nextStep,links)}],...blockNodes(blocks,links,titleDepth===1?2:3)];const root={type:"root",children};if("savedAt"in links.files)makeSafeForSites(root);return(0,mdast_util_to_markdown_lib.
l)(root,{bullet:"-",extensions:[(0,lib.H)({tablePipeAlign:false})]})};return maxBytes===void 0?render(document):fitToBytes(document,maxBytes,render)}function renderPhrase(phrase,links){const children=[
{type:"paragraph",children:phrasing(phrase,links)}];return toMarkdown({type:"root",children},{extensions:[gfmToMarkdown()]}).trimEnd()}function blockNodes(blocks,links,depth){return blocks.filter(block=>!(0,
report_document.Im)(block)).flatMap(block=>{switch(block.kind){case"heading":return{type:"heading",depth,children:phrasing(block.text,links)};case"paragraph":return{type:"paragraph",children:phrasing(
block.text,links)};case"list":return listNode(block,links);case"table":return tableNode(block,links);case"listing":return{type:"code",lang:block.language,value:(0,inert_text.fk)(block.text)};case"fail\
ure-output":return{type:"code",lang:"text",value:(0,failure_text.O5)((0,inert_text.fk)(block.text))};case"chart":return{type:"code",lang:"mermaid",value:mermaidChart(block)};case"abridged":return blockNodes(
block.blocks,links,depth);case"details":return[{type:"html",value:`<details><summary>${(0,inert_text.js)(block.summary)}</summary>`},...blockNodes(block.blocks,links,4),{type:"html",value:"</details>"}]}})}
function listNode({items,style:style2,subItems},links){return{type:"list",ordered:style2==="numbers",spread:false,children:items.map((item,index)=>({type:"listItem",spread:false,checked:style2==="chec\
kboxes"?false:null,children:[{type:"paragraph",children:phrasing(item,links)},...subItems?.[index]?.length?[listNode({kind:"list",items:subItems[index]},links)]:[]]}))}}function tableNode({columns,rows},links){
const rowNode=cells=>({type:"tableRow",children:cells.map(cell=>({type:"tableCell",children:phrasing(cell,links)}))});return{type:"table",align:columns.map(({numeric})=>numeric?"right":null),children:[
rowNode(columns.map(({title})=>title)),...rows.map(rowNode)]}}function phrasing(phrase,links){return mergeNeighbours((0,report_document.VW)((0,report_document.ew)(phrase)).flatMap(inline=>inlineNodes(
inline,links)))}function mergeNeighbours(nodes){const merged=[];for(const node of nodes){const last=merged.at(-1);if(node.type==="text"&&node.value==="")continue;if(node.type==="text"&&last?.type==="t\
ext")last.value+=node.value;else if(node.type==="inlineCode"&&last?.type==="inlineCode")last.value+=` ${node.value}`;else merged.push(node)}return merged}function inlineNodes(inline,links){if(typeof inline===
"string")return(0,inert_text.p7)(inline);switch(inline.kind){case"code":return[(0,inert_text.D9)(inline.text)];case"failure":return inline.text===""?[]:[(0,inert_text.D9)((0,failure_text.O5)((0,inert_text.
fk)(inline.text)))];case"strong":{const children=phrasing(inline.text,links);return children.length===0?[]:[{type:"strong",children}]}case"status":return[{type:"text",value:`${toneMarks[inline.tone]}\xA0`},
...(0,inert_text.p7)(inline.text)];case"link":{const url=(0,report_links.r)(inline.target,links);const children=phrasing(inline.label,links);return url===void 0?children:[{type:"link",url,children}]}}}}),
77533:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{Kf:()=>isSavedReport,UG:()=>renderSavedFile,X5:()=>isForeignFile,
xn:()=>foreignFileRefusal});var _core_errors_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(39429);var _core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(29869);var _core_wording_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(
77852);var _markdown_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(5280);const verdictsMarker=/^<!-- Written by Hindsight\. Edits will be overwritten\. Verdicts: (\w+) -->/;function renderSavedFile({
path,document,verdicts},links){const marker=`<!-- Written by Hindsight. Edits will be overwritten. Verdicts: ${(0,_core_plain_data_js__WEBPACK_IMPORTED_MODULE_1__.Rj)(verdicts.toSorted())} -->`;const markdown=(0,
_markdown_js__WEBPACK_IMPORTED_MODULE_3__.renderMarkdown)(document,{links:{...links,files:{savedAt:path}},titleDepth:1});return`${marker}
<!-- markdownlint-disable -->

<!-- prettier-ignore-start -->

${markdown}
<!-- prettier-ignore-end -->
`}function haveSameVerdicts(oldText,newText){return verdictsMarker.exec(oldText)?.[1]===verdictsMarker.exec(newText)?.[1]}function isForeignFile(text){return text.trim()!==""&&!isSavedReport(text.trimStart())}
function foreignFileRefusal(paths){return new _core_errors_js__WEBPACK_IMPORTED_MODULE_0__.eb(`Hindsight did not write ${(0,_core_wording_js__WEBPACK_IMPORTED_MODULE_2__.HL)(paths)}, and will not repl\
ace what is there.`,"Move it, or set `report-path` in the audit's section of the config file to save the report elsewhere.")}function isSavedReport(text){return verdictsMarker.test(text)}})};
