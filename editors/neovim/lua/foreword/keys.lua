--- Borrows Insert-mode keys while something is on offer, and puts the writer's own mappings back.
local api = vim.api

local M = {}

--- By buffer and key, the mapping to put back.
local borrowed = {}

--- Puts keys ahead of any that are waiting.
function M.press(keys, mode)
  api.nvim_feedkeys(vim.keycode(keys), "i" .. mode, false)
end

--- Removes the buffer's own mapping, if it is still there.
function M.unmap(buffer, key)
  api.nvim_buf_call(buffer, function()
    if vim.fn.maparg(key, "i", false, true).buffer == 1 then
      vim.keymap.del("i", key, { buffer = buffer })
    end
  end)
end

function M.give_back(buffer)
  for key, mapping in pairs(borrowed[buffer] or {}) do
    M.unmap(buffer, key)
    if mapping.buffer == 1 then
      api.nvim_buf_call(buffer, function()
        vim.fn.mapset("i", false, mapping)
      end)
    end
  end
  borrowed[buffer] = nil
end

--- The loan ends with the first use.
---@param actions table<string, fun(): boolean> Each returns false to let its key do what it usually does.
function M.borrow(buffer, actions)
  M.give_back(buffer)
  borrowed[buffer] = {}
  for key, action in pairs(actions) do
    borrowed[buffer][key] = vim.fn.maparg(key, "i", false, true)
    vim.keymap.set("i", key, function()
      M.give_back(buffer)
      if not action() then
        M.press(key, "m")
      end
    end, { buffer = buffer, desc = "Foreword's suggestion" })
  end
end

return M
