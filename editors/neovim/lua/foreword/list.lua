--- The server's words in Neovim's own pop-up list.
---
--- vim.lsp.completion is not used. It opens only on a fixed set of characters, shows answers to
--- earlier keys, and ignores the end of an edit's range, which turns hel|lo into hellolo.
local api = vim.api
local keys = require("foreword.keys")

local M = {}

--- Whether the completion in progress is ours. It stays so while the typed letters match no item.
local is_open = false

function M.is_open()
  return is_open
end

local function selected()
  return vim.fn.complete_info({ "selected" }).selected
end

--- False outside Insert mode, in another kind of completion, and while the writer picks from the list.
function M.may_show()
  local mode, list = api.nvim_get_mode().mode, vim.fn.complete_info({ "mode", "selected", "pum_visible" })
  local is_picking = list.pum_visible == 1 and list.selected >= 0
  return (mode == "i" or mode == "ic") and (list.mode == "" or list.mode == "eval") and not is_picking
end

function M.close()
  if is_open then
    vim.fn.complete(vim.fn.col("."), {})
    is_open = false
  end
end

function M.show(items, encoding)
  local line, cursor = api.nvim_get_current_line(), api.nvim_win_get_cursor(0)[2]
  local function byte_at(position)
    return vim.str_byteindex(line, encoding, position.character, false)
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
    is_open = true
  else
    M.close()
  end
end

--- Takes the selected item, or else the first.
function M.accept()
  if not is_open or vim.fn.pumvisible() == 0 then
    return false
  end
  api.nvim_select_popupmenu_item(math.max(selected(), 0), true, true, {})
  return true
end

--- Makes a new line without accepting.
function M.enter()
  if vim.fn.pumvisible() == 0 then
    return false
  end
  -- CTRL-N has already written its word, which stays. An arrow key has only pointed at one.
  local is_written = selected() >= 0 and next(vim.v.completed_item) ~= nil
  keys.press("<CR>", "m")
  keys.press(is_written and "<C-y>" or "<C-e>", "n")
  return true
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

--- To be called on CompleteDone.
function M.closed(buffer)
  is_open = false
  absorb_rest(buffer)
end

return M
