export const id=962;export const ids=[962];export const modules={962:(function(__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__){__webpack_require__.d(__webpack_exports__,{c:()=>sum});
function sum(nums){let result=0;for(let i=0;i<nums.length;i++)result+=nums[i];return result}})};
