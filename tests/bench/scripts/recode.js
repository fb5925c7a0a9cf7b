import { print, readStdin } from "./stdio.js";

print(JSON.stringify(JSON.parse(readStdin())));
