// Deno has no Bash parser, so this splits words and follows only sudo, env and sh -c.
import { readStdin } from "./stdio.js";

function* commands(text) {
  let argv = [];
  for (const token of (text + "\n").match(/[;&|()`\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()`'"\\])+/g)) {
    if (!";&|()`\n".includes(token)) {
      if (argv.length || (token !== "sudo" && token !== "env")) argv.push(token.replace(/^(['"])(.*)\1$/s, "$2"));
    } else if (argv.length) {
      yield* /^(ba)?sh$/.test(argv[0]) && argv[1] === "-c" ? commands(argv[2]) : [argv];
      argv = [];
    }
  }
}

function locate(word, cwd) {
  word = word.replace(/^(~[\w.-]*|\$HOME\b|\$\{HOME\})/, "/home/user");
  const names = [];
  for (const name of (word[0] === "/" ? word : cwd + "/" + word).split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return "/" + names.join("/");
}

function check(text) {
  let cwd = "/some/deeply/nested/project/folder";
  for (const [path, ...args] of commands(text)) {
    const program = path.split("/").pop();
    if (program === "cd") {
      cwd = locate(args.at(-1) ?? "~", cwd);
    } else if (program === "git" && args.includes("push")) {
      if (args.slice(args.indexOf("push")).some((word) => /^(--force($|-w)|--m|-[dnquv46]*f|\+.)/.test(word))) {
        return "A force-push can destroy other people's commits. Push without force, or ask the user to do it.";
      }
    } else if (program === "rm" && args.some((word) => /^(-[a-z]*r|--r)/i.test(word))) {
      const target = args.find((word) => word[0] !== "-" && /^(\/|\/root|\/(home|Users)(\/[^/]+)?)(\/?\*)?$/.test(locate(word, cwd)));
      if (target) return `A recursive delete of "${target}" would wipe the system or a home folder.`;
    }
  }
}

const event = JSON.parse(readStdin());
const problem = event.hook_event_name === "PreToolUse" && check(event.tool_input.command ?? "");
if (problem) {
  const answer = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: problem };
  console.log(JSON.stringify({ hookSpecificOutput: answer }));
}
