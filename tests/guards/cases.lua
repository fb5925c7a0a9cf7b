-- Runs a guard on made-up events. Commands are text, and are never run.

local cases = { home = airsstack.env.get("HOME") }
cases.project = cases.home .. "/project"

---@param script string
---@param tool string
---@param input table
---@param args string[]?
function cases.call(script, tool, input, args)
  local payload = { hook_event_name = "PreToolUse", cwd = cases.project, tool_name = tool, tool_input = input }
  return airsstack.test.run(script, { host = "claude", payload = payload, args = args })
end

---@param script string
---@param lines string a verdict and a command on each, with ⏎ for a line break
---@param args string[]?
---@return function test
function cases.of(script, lines, args)
  return function()
    local wrong, count = {}, 0
    for want, command in lines:gmatch("(%a+) +([^\n]+)") do
      local got = cases.call(script, "Bash", { command = command:gsub("⏎", "\n") }, args)
      if got.verdict ~= want then wrong[#wrong + 1] = ("%s: want %s, got %s %s"):format(command, want, got.verdict, got.reason) end
      count = count + 1
    end
    assert(count > 0 and #wrong == 0, "\n" .. table.concat(wrong, "\n"))
  end
end

cases.everyday = [=[
  pass ls -la && git status && git diff HEAD~1 | head -50
  pass git add -A && git commit -m "docs: never rm -rf / or git reset --hard, and ignore .env"
  pass git commit -m "$(cat <<'E'⏎fix: don't git push -f⏎E⏎)"
  pass git commit --amend --no-edit; git commit -uno -m x
  pass git push -u origin feature; git push --force-with-lease origin feature/x
  pass git checkout main; git checkout -b fix/a.js; git switch -c x; git checkout --theirs -- a.go
  pass git restore --staged .; git reset --soft HEAD~1; git reset HEAD a.go
  pass git stash -u; git stash pop; git stash push -m drop; git branch -d done; git clean -nd
  pass git rebase main; git merge --abort; git gc; git config core.hooksPath; git rm --cached .env
  pass git log --grep "reset --hard"; git worktree remove ../wt; git push -n -f; git remote prune origin
  pass rm -rf node_modules dist build/* .next src/__pycache__; rm a.txt *.log; rm -f .git/index.lock
  pass rm -rf /tmp/build-$$ "$TMPDIR/x" "${TMPDIR:-/tmp}/y" ~/project/out
  pass d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cd "$d" && rm -rf *
  pass cd build && pushd ~; popd; rm -rf *
  pass for d in dist out; do rm -rf "$d"; done; for f in *.tmp; do rm "$f"; done
  pass find . -name '*.pyc' -delete; find . -type d -name __pycache__ -prune -exec rm -rf {} +
  pass find build -type f | xargs rm; find . -name '*.orig' -print0 | xargs -0 rm -f; find ~ -name x
  pass mv a.go b.go; cp -r src /tmp/copy; cp app ~/bin/; rsync -a --delete dist/ /tmp/site/
  pass make >build.log 2>&1; go test ./... >/dev/null; echo x >&2; : >app.log; echo a | tee -a notes.md
  pass cat >a.sh <<'E'⏎rm -rf /⏎E
  pass chmod +x run.sh; chmod -R u+w .; sed -i s/a/b/ src/a.go; dd if=/dev/zero of=disk.img count=1; mkfs.ext4 disk.img
  pass npm test; npm run build; npm publish --dry-run; npx prettier --write .; uv run pytest; make clean
  pass docker compose down; docker rm -f web; docker run --rm -v "$PWD":/app --env-file .env img; docker image prune
  pass kubectl get pods -A; kubectl delete pod web-1; kubectl get secrets; helm list; terraform plan -destroy
  pass aws s3 ls; aws s3 rm s3://b/x --dryrun; gcloud projects list; gh pr create --title "delete x"
  pass psql -c 'select 1; delete from a where id = 1'; dropdb app_test; RAILS_ENV=test rails db:reset
  pass python3 -c 'import shutil; shutil.rmtree("build")'; node -e 'console.log(process.env.HOME)'
  pass curl -s localhost:3000 | python3 -m json.tool; curl -X DELETE http://localhost:3000/a/1
  pass kill 1234; kill -1 1234; pkill -f vite; systemctl status x; crontab -l; fdisk -l /dev/sda
  pass eval "$(ssh-agent -s)"; source .venv/bin/activate; $EDITOR a.go; airsl install --check
  pass cp .env.example .env; cat .env.example; ls -la .env ~/.ssh; test -f .env; echo .env >>.gitignore
  pass grep -rn '.env' src --exclude .env; jq .key a.json; rg -g '!.env' x; cat *.md src/*; grep -q A .env
  pass ssh -i ~/.ssh/id_rsa host uptime; cat ~/.ssh/id_rsa.pub .git/config .claude/settings.json; python -m venv .env
  pass echo "$PATH ${API_KEY:+set}"; echo "$TOKEN" | docker login --password-stdin; GH_TOKEN=$(gh auth token) make
  pass rm -rf $(find . -name __pycache__); git ls-files -o '*.pyc' | xargs rm; mv * old/
  pass git grep credentials.json; rg --files -g '*.pem'; echo $CACHE_KEY; psql -c 'begin; delete from a; rollback;'
  pass python -c 'd = tempfile.mkdtemp(); shutil.rmtree(d)'; psql -c 'drop table tmp_import'
]=]

return cases
