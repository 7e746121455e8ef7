// Prints the errors that Khronos's validator finds in each file, as JSON.
// Usage: node validate_gltf.js VALIDATOR_FOLDER FILE.glb...
const fs = require("fs");

async function main(folder, ...files) {
    const validator = require(folder);
    const errors = {};
    for (const file of files) {
        const bytes = new Uint8Array(fs.readFileSync(file));
        const report = await validator.validateBytes(bytes, { maxIssues: 0 });
        errors[file] = report.issues.messages
            .filter((issue) => issue.severity === 0)
            .map((issue) => `${issue.code} at ${issue.pointer}: ${issue.message}`);
    }
    console.log(JSON.stringify(errors));
}

main(...process.argv.slice(2));
