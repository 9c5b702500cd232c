"""Where every child process begins."""

import os
import traceback

from foreword.workers.channel import Channel

channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), on_end=lambda: os._exit(0))
os.dup2(2, 1)  # Whatever a library prints must not pass for a message.
with open(os.devnull, "rb") as nothing:  # Nor may one read, close or wait on the channel as its input.
    os.dup2(nothing.fileno(), 0)
try:
    main, *arguments = channel.receive()
    main(channel, *arguments)
except BaseException:
    traceback.print_exc()
channel.finish()
os._exit(0)
