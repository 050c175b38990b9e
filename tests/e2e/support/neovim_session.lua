-- Edits rules.star with Neovim's own commands, and prints what it saw as JSON.
local seen = {}

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "it never happened that " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

-- Each diagnostic's code, with the text that Neovim underlines for it.
local function marked()
  await("a diagnostic came", function() return #vim.diagnostic.get(0) > 0 end)
  return vim.tbl_map(function(found)
    local line = vim.fn.getline(found.lnum + 1)
    return (found.code or found.user_data.lsp.code) .. " " .. line:sub(found.col + 1, found.end_col)
  end, vim.diagnostic.get(0))
end

local function await_clean()
  await("the diagnostics went", function() return #vim.diagnostic.get(0) == 0 end)
end

local function ask(feature)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. feature, params, 30000))
  return reply.result
end

local function session()
  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  vim.lsp.handlers["window/showMessage"] = function(_, params) seen.message = params.message end

  seen.marked = marked()
  vim.fn.search("forbiden")
  vim.lsp.buf.code_action()
  await_clean()

  local before = text()
  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  await("it was formatted", function() return text() ~= before end)

  vim.fn.append("$", "prefix_rule([cau], ")
  seen.marked_while_typing = marked()
  vim.cmd("normal! G$")
  seen.signature = ask("signatureHelp").signatures[1].label
  seen.completions = vim.tbl_map(function(item) return item.label end, ask("completion").items)
  vim.cmd("$delete")
  await_clean()

  vim.fn.search("é")
  seen.hover = ask("hover").contents.value
  seen.symbols = vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol"))

  vim.lsp.codelens.refresh()
  await("the lens came", function() return #vim.lsp.codelens.get(vim.fn.bufnr()) > 0 end)
  vim.fn.search("def test_make")
  vim.lsp.codelens.run()
  await("the test ran", function() return seen.message ~= nil end)

  vim.cmd("silent write")
  vim.fn.search("^team")
  vim.lsp.buf.definition()
  await("it jumped", function() return vim.fn.expand("%:t") ~= "rules.star" end)
  seen.definition = { vim.fn.expand("%:t"), unpack(vim.api.nvim_win_get_cursor(0)) }
  io.stdout:write(vim.json.encode(seen))
end

local succeeded, failure = xpcall(session, debug.traceback)
if not succeeded then io.stderr:write(failure) end
vim.cmd(succeeded and "qall!" or "cquit!")
