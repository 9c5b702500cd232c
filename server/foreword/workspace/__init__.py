"""Which files are learnt, the settings, and keeping each model in step with the disk."""
