"""The least that a pygls server can do: keep the documents, and answer with ten fixed items."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

ITEMS = [types.CompletionItem(label=f"word{number}") for number in range(10)]

if __name__ == "__main__":
    server = LanguageServer("floor", "1")
    server.feature(types.TEXT_DOCUMENT_COMPLETION)(lambda _: types.CompletionList(True, ITEMS))
    server.start_io()
