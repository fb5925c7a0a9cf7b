// Returns all that is below a folder, in no order.
export function walk(folder = "", paths = []) {
  for (const entry of Deno.readDirSync(folder || ".")) {
    paths.push(folder + entry.name);
    if (entry.isDirectory) walk(folder + entry.name + "/", paths);
  }
  return paths;
}
