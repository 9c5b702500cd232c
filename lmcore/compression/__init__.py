"""Makes one small back-off model of large ones: interpolating, pruning by entropy, and the compact form."""
