import { deny, staged } from "./gitio.js";

const COMMENTED = /(^|\/)([tj]sconfig[^/]*|\.vscode\/[^/]*|devcontainer|\.eslintrc)\.json$/;

function check(path, content, size) {
  if (size > 1 << 20) return `: ${Math.ceil(size / 1024)} KiB is over the limit of 1024 KiB`;
  const at = ("\n" + content).indexOf("\n<<<<<<< ");
  if (at >= 0 && content.includes("\n>>>>>>> ", at)) return `:${content.slice(0, at).split("\n").length}: conflict marker`;
  try {
    if (path.toLowerCase().endsWith(".json")) JSON.parse(content);
  } catch (error) {
    if (!COMMENTED.test(path)) return ": " + error.message.split("\n")[0];
  }
}

const problems = [];
for await (const [path, content, size] of staged()) {
  const problem = check(path, content, size);
  if (problem) problems.push(path + problem);
}
if (problems.length) deny("some staged files are not fit to commit", ...problems);
