local check = require("protect-branch")

local function ref(name, oid) return { remote_ref = name, local_oid = oid or "0a1" } end

return {
  refuses_a_push_that_includes_main = function()
    assert(assert(check({ ref("refs/heads/topic"), ref("refs/heads/main") })):find("^main is protected:"))
  end,

  refuses_a_deletion = function()
    assert(check({ ref("refs/heads/master", ("0"):rep(40)) }) == "master is protected, and can't be deleted")
  end,

  passes_other_refs = function()
    assert(check({ ref("refs/heads/maintenance"), ref("refs/heads/me/main"), ref("refs/tags/main") }) == nil)
    assert(check({}) == nil)
  end,
}
