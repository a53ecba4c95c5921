// Prints what the parser of Lonelog's Obsidian plugin finds in the log on standard input.
const { buildSync } = require("esbuild");
const options = { entryPoints: [process.argv[2]], bundle: true, format: "cjs", write: false };
const built = { exports: {} };
new Function("module", buildSync(options).outputFiles[0].text)(built);
const found = built.exports.NotationParser.parse(require("node:fs").readFileSync(0, "utf8"));
const plain = (_, value) => (value instanceof Map ? Object.fromEntries(value) : value);
console.log(JSON.stringify(found, plain));
