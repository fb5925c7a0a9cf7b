import { print } from "./stdio.js";
import { walk } from "./walk.js";

const lines = [], uses = new Map();
for (const path of walk().filter((path) => path.endsWith(".md"))) {
  const text = Deno.readTextFileSync(path);
  for (const key of text.match(/#[A-Za-z]+|\[\[[^\]]+\]\]/g) ?? []) uses.set(key, (uses.get(key) ?? 0) + 1);
  lines.push(`${path}\t${text.match(/^# (.*)/)[1]}\t${text.match(/\n- \[ \]/g)?.length ?? 0}`);
}
for (const [key, count] of uses) lines.push(`${key}\t${count}`);
print(lines.sort().join("\n"));
