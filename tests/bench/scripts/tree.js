import { print } from "./stdio.js";
import { walk } from "./walk.js";

let lines = walk().sort();
if (Deno.args[0] === "glob") {
  lines = lines.filter((path) => path.endsWith(".md"));
} else if (Deno.args[0] === "hash") {
  const { hash } = await import("node:crypto"); // crypto.subtle costs a promise and a thread hop per file
  lines = lines.filter((path) => path.includes(".")).map((path) => `${hash("sha256", Deno.readFileSync(path))}  ${path}`);
}
print(lines.join("\n"));
