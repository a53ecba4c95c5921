// Prints the document that Ghost makes of the HTML on standard input.
const { htmlToLexical } = require("@tryghost/kg-html-to-lexical");
console.log(JSON.stringify(htmlToLexical(require("node:fs").readFileSync(0, "utf8"))));
