local commands, json = airsstack.shell.commands, airsstack.json

return {
  gives_words_redirects_and_doubt = function()
    local got = json.encode(commands([[sudo tee "$f" 2>>'a b']])[2])
    assert(got == '{"argv":["tee","$f"],"dynamic":true,"redirects":[{"fd":"2","op":">>","target":"a b"}]}', got)
  end,

  blank_text_runs_nothing = function()
    assert(#commands(" # no\n") == 0)
  end,

  bad_text_is_a_catchable_error = function()
    local ok, err = pcall(commands, "a\nb 'c")
    assert(not ok and err:find("shell.commands: 2:3", 1, true), err)
  end,

  empty_lists_stay_arrays = function()
    local got = json.encode({ commands("a")[1].redirects, commands(">b")[1].argv, airsstack.hook.event().paths })
    assert(got == "[[],[],[]]", got)
  end,
}
