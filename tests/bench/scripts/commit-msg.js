const TYPES = "build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test";

function check(message) {
  const subject = message.replace(/^\uFEFF/, "").split(/^# -+ >8 -+$/m)[0].match(/^(?!#).*\S.*/m)?.[0];
  if (!subject) return "the commit message is empty";
  if (/^(Merge |Revert "|Reapply "|(fixup|squash|amend)! )/.test(subject)) return;
  const kind = subject.match(/^([a-z]*)(\([^()]+\))?!?: +\S/i)?.[1];
  if (TYPES.split(", ").includes(kind)) return;
  const problem = kind === undefined
    ? 'the commit subject is not in the Conventional Commits form "type(scope): description"'
    : `"${kind}" is not a Conventional Commits type`;
  return `${problem}\n  subject: "${subject}"\n  example: fix(parser): accept empty input\n  types:   ${TYPES}`;
}

const problem = check(Deno.readTextFileSync(Deno.args[0]));
if (problem) {
  console.error(problem);
  Deno.exit(2);
}
