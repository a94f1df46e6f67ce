const numbers = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const sum = numbers.reduce((total, number) => total + number, 0);
console.log(`Mean: ${(sum / numbers.length).toFixed(2)}`);
