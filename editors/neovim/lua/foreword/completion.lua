--- The server's words in Neovim's own pop-up list.
---
--- vim.lsp.completion is not used. It opens only on a fixed set of characters, shows answers to
--- earlier keys, and ignores the end of an edit's range, which turns hel|lo into hellolo.
local api = vim.api

local M = {}

--- Tab and Enter are borrowed only while the list is open. This holds, by buffer and key, the
--- buffer's own mapping to put back.
local borrowed = {}

local function give_keys_back(buffer)
  for key, mapping in pairs(borrowed[buffer] or {}) do
    api.nvim_buf_call(buffer, function()
      pcall(vim.keymap.del, "i", key, { buffer = buffer })
      if mapping.buffer == 1 then
        vim.fn.mapset("i", false, mapping)
      end
    end)
  end
  borrowed[buffer] = nil
end

--- Puts keys ahead of any that are waiting.
local function press(keys, mode)
  api.nvim_feedkeys(vim.keycode(keys), "i" .. mode, false)
end

--- What each key does while the list is open, given the selected index or -1.
local actions = {
  ["<Tab>"] = function(selected)
    api.nvim_select_popupmenu_item(math.max(selected, 0), true, true, {})
  end,
  ["<CR>"] = function(selected)
    press("<CR>", "m")
    -- CTRL-N has already written its word, which stays. An arrow key has only pointed at one.
    local is_written = selected >= 0 and next(vim.v.completed_item) ~= nil
    press(is_written and "<C-y>" or "<C-e>", "n")
  end,
}

local function borrow_keys(buffer)
  give_keys_back(buffer)
  borrowed[buffer] = {}
  for key, action in pairs(actions) do
    borrowed[buffer][key] = vim.fn.maparg(key, "i", false, true)
    vim.keymap.set("i", key, function()
      give_keys_back(buffer)
      if vim.fn.pumvisible() == 1 then
        action(vim.fn.complete_info({ "selected" }).selected)
      else
        press(key, "m")
      end
    end, { buffer = buffer, desc = "Foreword's list" })
  end
end

--- False outside Insert mode, in another kind of completion, and while the writer picks from the list.
local function may_show()
  local mode, list = api.nvim_get_mode().mode, vim.fn.complete_info({ "mode", "selected", "pum_visible" })
  local is_picking = list.pum_visible == 1 and list.selected >= 0
  return (mode == "i" or mode == "ic") and (list.mode == "" or list.mode == "eval") and not is_picking
end

local function show(client, buffer, items)
  local line, cursor = api.nvim_get_current_line(), api.nvim_win_get_cursor(0)[2]
  local function byte_at(position)
    return vim.str_byteindex(line, client.offset_encoding, position.character, false)
  end
  local start = cursor
  for _, item in ipairs(items) do
    start = math.min(start, byte_at(item.textEdit.range.start))
  end
  local entries = vim.tbl_map(function(item)
    local edit = item.textEdit
    return {
      word = line:sub(start + 1, byte_at(edit.range.start)) .. edit.newText,
      abbr = item.label,
      icase = 1,
      dup = 1,
      user_data = { foreword = { rest = line:sub(cursor + 1, byte_at(edit.range["end"])) } },
    }
  end, items)
  if #entries > 0 then
    vim.fn.complete(start + 1, entries)
    borrow_keys(buffer)
  elseif borrowed[buffer] then
    vim.fn.complete(cursor + 1, {})
  end
end

local function place()
  return { api.nvim_get_current_buf(), api.nvim_win_get_cursor(0), api.nvim_get_current_line() }
end

local function ask(client, buffer)
  local asked_at = place()
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:request("textDocument/completion", params, function(_, result)
    if result and vim.deep_equal(asked_at, place()) and may_show() then
      show(client, buffer, result.items)
    end
  end, buffer)
end

--- Neovim replaces only up to the cursor. This removes what the accepted word covers beyond it.
local function absorb_rest(buffer)
  local item = vim.v.completed_item
  local rest = type(item.user_data) == "table" and vim.tbl_get(item.user_data, "foreword", "rest") or ""
  local line, row, column = api.nvim_get_current_line(), unpack(api.nvim_win_get_cursor(0))
  if rest ~= "" and vim.endswith(line:sub(1, column + #rest), item.word .. rest) then
    api.nvim_buf_set_text(buffer, row - 1, column, row - 1, column + #rest, {})
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  local group = api.nvim_create_augroup("foreword.completion." .. buffer, {})
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  local has_typed = false
  vim.bo[buffer].completeopt = "menuone,noselect"

  on("InsertCharPre", function()
    has_typed = true
  end)
  on("InsertLeave", function()
    has_typed = false
  end)
  on({ "TextChangedI", "TextChangedP" }, function()
    local is_wanted = has_typed or borrowed[buffer]
    has_typed = false
    if is_wanted and may_show() then
      ask(client, buffer)
    end
  end)
  on("CompleteDone", function()
    has_typed = false
    give_keys_back(buffer)
    absorb_rest(buffer)
  end)
  on("LspDetach", function(event)
    if event.data.client_id == client.id then
      give_keys_back(buffer)
      vim.bo[buffer].completeopt = ""
      api.nvim_del_augroup_by_id(group)
    end
  end)
end

return M
