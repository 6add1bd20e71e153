const depth = (n) => (n ? depth(n - 1) + 1 : 0);

const [act, number] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ");
let n = Number(number);
const ring = [];
while (act === "spin");
if (act === "crash") throw new Error("as asked");
if (act === "hog") for (let i = 0; i < n; i++) ring.push(new Array(1 << 17).fill(0.5));
if (act === "array") ring.push(new Uint8Array(n << 20).fill(1));
if (act === "deep") n = depth(n);
if (act === "garbage") for (let i = 0; i < n * 1000; i++) ring[i % 10000] = new Array(125).fill(i);
console.log(n);
