--- The server's likeliest continuation, in grey after the cursor.
---
--- vim.lsp.inline_completion is not used. It waits 200 ms, and accepts an answer to earlier keys.
--- Here a ghost is kept as the line that it would make, so it holds only while the writer is on the
--- way to that line.
local api = vim.api

local M = {}

local namespace = api.nvim_create_namespace("foreword.ghost")

---@type { buffer: integer, row: integer, column: integer, head: string, tail: string }?
--- Once accepted, the line reads `head .. tail`, with the cursor between them.
local ghost

local function around_cursor()
  local line, row, column = api.nvim_get_current_line(), unpack(api.nvim_win_get_cursor(0))
  return row, line:sub(1, column), line:sub(column + 1)
end

--- What is left of the ghost at the cursor, unless it is stale or used up.
---@return string?
function M.text()
  local row, before, after = around_cursor()
  local is_here = ghost and ghost.buffer == api.nvim_get_current_buf() and ghost.row == row and ghost.tail == after
  if is_here and #before >= ghost.column and #before < #ghost.head and vim.startswith(ghost.head, before) then
    return ghost.head:sub(#before + 1)
  end
end

function M.clear()
  if ghost and api.nvim_buf_is_valid(ghost.buffer) then
    api.nvim_buf_clear_namespace(ghost.buffer, namespace, 0, -1)
  end
  ghost = nil
end

function M.redraw()
  local text = M.text()
  if not text then
    return M.clear()
  end
  api.nvim_buf_set_extmark(0, namespace, ghost.row - 1, #ghost.head - #text, {
    id = 1,
    virt_text = { { text, "ForewordGhost" } },
    virt_text_pos = "inline",
    hl_mode = "combine",
  })
end

--- A ghost only adds text. An item that would change what is written is left to the list.
---@param item? lsp.InlineCompletionItem
function M.show(item, encoding)
  M.clear()
  if not item then
    return
  end
  local row, before, after = around_cursor()
  local function byte_at(position)
    return vim.str_byteindex(before .. after, encoding, position.character, false)
  end
  if byte_at(item.range["end"]) == #before then
    local head = before:sub(1, byte_at(item.range.start)) .. item.insertText
    ghost = { buffer = api.nvim_get_current_buf(), row = row, column = #before, head = head, tail = after }
    M.redraw()
  end
end

return M
