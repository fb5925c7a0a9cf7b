local evaluate = require("deploy-config")

return {
  merges_records_and_replaces_lists = function()
    assert(airsstack.json.encode(evaluate("production")) == '{"environment":"production","log":{"format":"json","level":"warn"},'
      .. '"regions":["eu-west","us-east"],"replicas":6,"replicas_per_region":3}')
  end,

  one_environment_never_leaks_into_another = function()
    evaluate("development")
    assert(evaluate("staging").log.level == "info")
  end,

  refuses_an_unknown_environment = function()
    assert(select(2, pcall(function() evaluate("prod") end)) == 'there is no environment called "prod"')
  end,
}
