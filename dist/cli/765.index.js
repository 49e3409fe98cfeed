export const id=765;export const ids=[765];export const modules={43146:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.r(__webpack_exports__);
__webpack_require__.d(__webpack_exports__,{GitHub:()=>GitHub});var _actions_github_lib_utils__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(47176);var _octokit_plugin_retry__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(
49735);var _octokit_plugin_throttling__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(86856);var _octokit_request_error__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(31015);var _octokit_rest__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
11267);var bottleneck_light_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(63251);var _api_failure_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(57263);const apiVersion="2022-11-28";const timeoutMs=6e4;
const retries=2;const longestWaitSeconds=120;const smallestPage=10;class GitHub{constructor(connection,log,budget=Infinity){this.connection=connection;this.budget=budget;this.#octokit=createOctokit(connection,
log);this.#octokit.hook.wrap("request",async(request,options)=>{if(this.requestsLeft<=0)throw(0,_api_failure_js__WEBPACK_IMPORTED_MODULE_2__.SZ)(budget);this.#spent++;options.headers["x-github-api-ver\
sion"]=apiVersion;const mayRepeat=options.method!=="POST"||options.request.mayRepeat===true;options.request={...options.request,...!mayRepeat&&{retries:0}};try{return await request(options)}catch(error){
throw(0,_api_failure_js__WEBPACK_IMPORTED_MODULE_2__.SU)(error)}});this.rest=this.#octokit.rest;this.paginate=this.#octokit.paginate;this.repo={owner:connection.owner,repo:connection.repo}}connection;budget;rest;paginate;repo;#octokit;#spent=0;get requestsLeft(){
return this.budget-this.#spent}query(document){return this.#graphql(document,{},true)}async repository(parameters,fields,variables,mayRepeat=true){const document=`query ($owner: String!, $repo: String\
!, ${parameters}) {
      repository(owner: $owner, name: $repo) { ${fields} }
    }`;return(await this.#graphql(document,{...this.repo,...variables},mayRepeat)).repository}mutate(document,variables){return this.#graphql(document,variables,false)}async*pages(parameters,fields,variables,pageOf){
const declared=`$first: Int!, $after: String, ${parameters}`;let first=100;let after=null;for(;;){const canShrink=first>smallestPage*2;let page;try{page=pageOf(await this.repository(declared,fields,{...variables,
first,after},!canShrink))}catch(error){if(!canShrink||!(0,_api_failure_js__WEBPACK_IMPORTED_MODULE_2__.TG)(error,"unavailable"))throw error;first=Math.ceil(first/2);continue}if(!page)return;yield page.
nodes.filter(node=>node!==null);if(!page.pageInfo.hasNextPage)return;after=page.pageInfo.endCursor}}list(name,fields,filter=""){return this.pages("",`${name}(first: $first, after: $after, ${filter}) {\
 pageInfo { hasNextPage endCursor } nodes { ${fields} } }`,{},repository=>repository[name]??void 0)}async#graphql(query,variables,mayRepeat){const response=await this.#octokit.request(`POST ${this.connection.
graphqlUrl}`,{query,variables,request:{mayRepeat}});const{data,errors=[]}=response.data;if(errors.length>0||!data)throw(0,_api_failure_js__WEBPACK_IMPORTED_MODULE_2__.gR)(errors[0]??{message:"no data"});
return data}}function createOctokit({token,apiUrl},log){const proxyFetch=_actions_github_lib_utils__WEBPACK_IMPORTED_MODULE_0__.NT.request?.fetch;const silent=()=>void 0;const waitIfShort=(seconds,_options,_octokit,tries)=>{
if(tries>=retries||seconds>longestWaitSeconds)return false;log.info(`GitHub's rate limit was reached. Waiting ${seconds} s.`);return true};const oneAtATime=new bottleneck_light_js__WEBPACK_IMPORTED_MODULE_1__.
Group({maxConcurrent:1});const Client=_octokit_rest__WEBPACK_IMPORTED_MODULE_3__.E.plugin(graphqlRateLimits,_octokit_plugin_retry__WEBPACK_IMPORTED_MODULE_4__.L,_octokit_plugin_throttling__WEBPACK_IMPORTED_MODULE_5__.
A);return new Client({auth:token,baseUrl:apiUrl,userAgent:"hindsight-ci",log:{debug:silent,info:silent,warn:silent,error:silent},request:{fetch:(url,init)=>proxyFetch(url,{...init,signal:AbortSignal.timeout(
timeoutMs)})},retry:{retries,doNotRetry:[400,401,403,404,409,410,422,429,451]},throttle:{write:oneAtATime,notifications:oneAtATime,onRateLimit:waitIfShort,onSecondaryRateLimit:waitIfShort}})}function graphqlRateLimits(octokit){
octokit.hook.after("request",(response,request)=>{const errors=response.data?.errors??[];const limit=errors.find(({type,message})=>type?.startsWith("RATE_LIMIT")||/secondary rate/i.test(message));if(!limit)
return;const headers={...response.headers,"x-ratelimit-remaining":"0"};throw new _octokit_request_error__WEBPACK_IMPORTED_MODULE_6__.G(limit.message,429,{request,response:{...response,headers}})})}})};
