--- Makes the server's hints readable, and applies their best fix.
local api = vim.api

local M = {}

--- Neovim shows only a sign and an underline, unless the user has asked for more.
local function show_messages(namespace)
  local general, own = vim.diagnostic.config(), vim.diagnostic.config(nil, namespace)
  if not general.virtual_text and not general.virtual_lines and own.virtual_lines == nil then
    vim.diagnostic.config({ virtual_lines = { current_line = true } }, namespace)
  end
end

local function distance(range, position)
  local from = range.start.line < position.line and 0 or range.start.character
  local to = range["end"].line > position.line and math.huge or range["end"].character
  return math.max(from - position.character, position.character - to + 1, 0)
end

local function nearest_fix(actions, position)
  local best, least = nil, math.huge
  for _, action in ipairs(actions) do
    local gap = action.isPreferred and distance(action.diagnostics[1].range, position) or math.huge
    if gap < least then
      best, least = action, gap
    end
  end
  return best
end

local function fix()
  local buffer = api.nvim_get_current_buf()
  local client = vim.lsp.get_clients({ name = "foreword", bufnr = buffer })[1]
  if not client then
    return
  end
  local here, tick = vim.lsp.util.make_position_params(0, client.offset_encoding), vim.b[buffer].changedtick
  local row, width = here.position.line, vim.str_utfindex(api.nvim_get_current_line(), client.offset_encoding)
  client:request("textDocument/codeAction", {
    textDocument = here.textDocument,
    range = { start = { line = row, character = 0 }, ["end"] = { line = row, character = width } },
    context = { diagnostics = {}, only = { "quickfix" }, triggerKind = 1 },
  }, function(_, actions)
    -- An edit for an older text would land in the wrong place.
    if not api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      return
    end
    local action = nearest_fix(actions or {}, here.position)
    if action then
      vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
    else
      vim.notify("Foreword: nothing to fix in this line.")
    end
  end, buffer)
end

function M.setup()
  vim.keymap.set({ "n", "i" }, "<Plug>(foreword-fix)", fix, { desc = "Apply Foreword's best fix" })
  api.nvim_create_autocmd("DiagnosticChanged", {
    group = api.nvim_create_augroup("foreword.hints", {}),
    callback = function(event)
      local hint = vim.iter(event.data.diagnostics):find(function(diagnostic)
        return diagnostic.source == "foreword"
      end)
      if hint then
        show_messages(hint.namespace)
      end
    end,
  })
end

return M
